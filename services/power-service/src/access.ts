import type { Server } from "@ingot/api";
import type { ipmi } from "@ingot/bmc";
import { ApiError, secrets, secretText, type Client, type Secret } from "@ingot/kube";
import { PowerFault } from "./fault.ts";

/** All that a driver needs. It holds a password: never log it. */
export type Access =
  | { driver: "management-api"; endpoint: string }
  | ({ driver: "ipmi" } & Pick<
      Parameters<typeof ipmi>[0],
      "host" | "port" | "version" | "cipherSuite" | "user" | "password"
    >);

interface SecretName {
  namespace: string;
  name: string;
}

const ipmiInterfaces = ["", "lanplus", "lan"];

/** Changes whenever the Server is pointed at another BMC, or replaced by a namesake. */
export function targetOf({ metadata, spec }: Server): string {
  return JSON.stringify([metadata.uid, spec.bmc ?? spec.managementApi]);
}

/** Secrets are read afresh each time, so a corrected one is noticed and no other is ever held in memory. */
export async function resolveAccess(kube: Client, { spec }: Server, signal: AbortSignal): Promise<Access> {
  const { bmc } = spec;
  if (!bmc) return { driver: "management-api", endpoint: spec.managementApi?.endpoint ?? "" };
  if (!ipmiInterfaces.includes(bmc.interface ?? "")) {
    throw new PowerFault("UnsupportedInterface", "Ingot has no driver for spec.bmc.interface. Set it to lanplus.");
  }

  const read = new Map<string, Secret | undefined>();
  const credential = async (field: "user" | "pass"): Promise<string> => {
    const literal = bmc[field];
    if (literal) return literal;
    const { namespace = "", name = "", key = "" } = bmc[`${field}From`]?.secretKeyRef ?? {};
    const id = `${namespace}/${name}`;
    if (!read.has(id)) read.set(id, await readSecret(kube, { namespace, name }, signal));
    const value = secretText(read.get(id), key);
    if (value) return value;
    const cause = read.get(id) ? `has no value for the key ${JSON.stringify(key.slice(0, 253))}` : "does not exist";
    throw new PowerFault("CredentialsMissing", `Secret ${id} ${cause}. Add it, or correct spec.bmc.${field}From.`);
  };

  return {
    driver: "ipmi",
    host: bmc.endpoint,
    port: bmc.port === 0 ? undefined : bmc.port,
    version: bmc.interface === "lan" ? "1.5" : "2.0",
    cipherSuite: bmc.cipherSuite,
    user: await credential("user"),
    password: await credential("pass"),
  };
}

async function readSecret(kube: Client, ref: SecretName, signal: AbortSignal): Promise<Secret | undefined> {
  if (![ref.namespace, ref.name].every((part) => /^[a-z\d][a-z\d.-]{0,252}$/.test(part))) {
    throw new PowerFault(
      "CredentialsMissing",
      "A secretKeyRef in spec.bmc cannot name a Secret. Give it a valid namespace and name.",
    );
  }
  try {
    return await kube.get(secrets, ref, { signal });
  } catch (error) {
    if (!(error instanceof ApiError) || error.code !== 403) throw error;
    throw new PowerFault(
      "SecretUnreadable",
      `power-service may not read Secret ${ref.namespace}/${ref.name}. Let its service account get that Secret.`,
    );
  }
}
