import { z } from "zod";
import { conditions, dataKey, objectName, rules, secretKeyRef, text } from "./common.ts";

const ranges = z
  .array(
    z
      .string()
      .max(49)
      .meta(rules(["isCIDR(self)", "must be a network, such as 10.244.0.0/16"])),
  )
  .max(2)
  .optional();

export const managedClusterSpec = z.object({
  kubeconfigSecretRef: secretKeyRef.describe("A kubeconfig with an embedded login, in the same namespace."),
  nodeEndpoint: z
    .string()
    .max(300)
    .meta(rules(["self.matches('^https://[^/ ]+/?$')", "must be a URL such as https://10.0.0.10:6443"]))
    .optional()
    .describe("Where nodes reach the API server. Unset is the kubeconfig's server."),
  network: z
    .object({
      podRanges: ranges.describe("The ranges of its pods."),
      serviceRanges: ranges.describe("The ranges of its Services."),
      domain: objectName.optional().describe("Its DNS domain. Unset is cluster.local."),
    })
    .optional()
    .describe("What Addons are told of the cluster. It changes nothing there."),
  names: z
    .object({
      configMap: objectName
        .optional()
        .describe("In kube-system, made if it is missing. Unset is coredns, which is not."),
      key: dataKey.optional().describe("Its key for the hosts data. Unset is hosts."),
      domain: objectName.optional().describe("What the names end in. Unset is NAME.internal."),
    })
    .optional()
    .describe("Where the names of nodes and Services are kept. If unset, that is done only while claims join it."),
});

export const managedClusterStatus = z.object({
  version: text("The API server's version, when it was last reached."),
  names: z
    .object({
      configMap: z.string().describe("The ConfigMap."),
      key: z.string().describe("Its key."),
      domain: z.string().describe("The domain."),
    })
    .optional()
    .describe("Where names have been written. They are removed there before they go anywhere else."),
  conditions: conditions.describe(
    "Ready says whether it is reachable, and NamesPublished whether its hosts data is kept.",
  ),
  observedGeneration: z.int().optional().describe("The generation that the controller last saw."),
});
