import { z } from "zod";
import { conditions, dataKey, flag, objectName, rules, sharedAs } from "./common.ts";

const content = z
  .object({
    content: z.string().max(65_536).meta({ format: "byte" }).optional().describe("The value itself, in base64."),
    secretReference: z
      .object({
        name: objectName.describe("The Secret's name."),
        namespace: objectName.describe("Its namespace."),
        keyPath: dataKey.describe("Its key that has the value."),
      })
      .optional()
      .describe("Where the value is."),
  })
  .meta({
    ...sharedAs("Content"),
    ...rules(["has(self.content) != has(self.secretReference)", "give content or secretReference, and not both"]),
  });

const endpoint = z
  .string()
  .max(259)
  .meta(
    rules([
      "self.matches('^([-a-zA-Z0-9.]+|[[][0-9a-fA-F:]+[]]):[0-9]{1,5}$')",
      "must be HOST:PORT with no scheme, such as etcd.example.com:2379",
    ]),
  );

export const dataStoreSpec = z
  .object({
    driver: z
      .enum(["etcd", "PostgreSQL", "MySQL"])
      .meta(rules(["self == oldSelf", "cannot change. Make another DataStore"]))
      .describe("What it is. MySQL is also MariaDB."),
    endpoints: z.array(endpoint).min(1).max(9).describe("HOST:PORT of each member of etcd, or of the SQL server."),
    basicAuth: z
      .object({ username: content.describe("The user."), password: content.describe("Its password.") })
      .optional()
      .describe("For SQL: a login that can make users and databases."),
    tlsConfig: z
      .object({
        certificateAuthority: z
          .object({
            certificate: content.describe("In PEM."),
            privateKey: content.optional().describe("In PEM. With it, each tenant gets a client certificate."),
          })
          .describe("The CA of the server and of its clients."),
        clientCertificate: z
          .object({ certificate: content.describe("In PEM."), privateKey: content.describe("In PEM.") })
          .optional()
          .describe("Ingot's own. For etcd, its common name is a user with the role root."),
      })
      .optional()
      .describe("Unset is no TLS, which only SQL allows."),
  })
  .meta(
    rules(
      [
        "self.driver != 'etcd' || (has(self.tlsConfig) && has(self.tlsConfig.certificateAuthority.privateKey) && has(self.tlsConfig.clientCertificate))",
        "etcd needs tlsConfig with the CA's privateKey and a clientCertificate, since tenants log in by certificate",
      ],
      ["(self.driver == 'etcd') != has(self.basicAuth)", "PostgreSQL and MySQL need basicAuth, and etcd takes none"],
      [
        "self.driver == 'etcd' || size(self.endpoints) == 1",
        "PostgreSQL and MySQL take one endpoint: the one that always leads to the primary",
      ],
    ),
  );

export const dataStoreStatus = z.object({
  usedBy: z.array(z.string()).optional().describe("NAMESPACE/NAME of each tenant that has data in it, or is to."),
  ready: flag("The same as the condition Ready."),
  conditions: conditions.describe("Ready says whether it answers, and can keep tenants apart."),
  observedGeneration: z.int().optional().describe("The generation that control-plane-service last saw."),
});

export type Content = z.infer<typeof content>;
