import { bmcInterfaces, type Server } from "@ingot/api";
import type { ipmi, redfish } from "@ingot/bmc";
import { ApiError, secrets, secretText, type Client, type Secret } from "@ingot/kube";
import { parseUuid, uuidKeyOf } from "@ingot/lifecycle";
import { AccessError } from "./error.ts";

type IpmiOptions = Parameters<typeof ipmi>[0];
type RedfishOptions = Parameters<typeof redfish>[0];
type BmcSpec = NonNullable<Server["spec"]["bmc"]>;

/** All that a driver needs. It holds a password: never log it. */
export type Access =
  | { driver: "management-api"; endpoint: string }
  | ({ driver: "ipmi" } & Pick<IpmiOptions, "host" | "port" | "version" | "cipherSuite" | "user" | "password">)
  | ({ driver: "redfish" } & Pick<RedfishOptions, "endpoint" | "port" | "tls" | "uuid" | "user" | "password">);

interface SecretName {
  namespace: string;
  name: string;
}

/** Gives the value that `source`, the field of `spec.bmc` that is named, points at. */
type ReadValue = (field: string, source: BmcSpec["userFrom"]) => Promise<string>;

/**
 * Reads the Secrets that the Server names. Of those, only the values that it names stay in memory.
 * `service` is whose rights `kube` has, unless they are those of the person who reads the errors.
 */
export async function resolveAccess(
  kube: Client,
  server: Server,
  signal: AbortSignal,
  service?: string,
): Promise<Access> {
  const { bmc, managementApi } = server.spec;
  if (!bmc) return { driver: "management-api", endpoint: managementApi?.endpoint ?? "" };
  checkInterface(bmc);

  const read = valueReader((ref) => readSecret(kube, ref, signal, service));
  const credential = async (field: "user" | "pass"): Promise<string> => {
    const literal = bmc[field] ?? "";
    return literal === "" ? read(`${field}From`, bmc[`${field}From`]) : literal;
  };
  const { endpoint, cipherSuite } = bmc;
  const port = bmc.port === 0 ? undefined : bmc.port;
  const login = { user: await credential("user"), password: await credential("pass") };
  if (bmc.interface === "redfish") {
    return { driver: "redfish", endpoint, port, ...login, tls: await tlsOf(bmc, read), uuid: uuidOf(server) };
  }
  const version = bmc.interface === "lan" ? "1.5" : "2.0";
  return { driver: "ipmi", host: endpoint, port, ...login, version, cipherSuite };
}

function checkInterface({ interface: protocol = "", endpoint }: BmcSpec): void {
  if (!bmcInterfaces.includes(protocol)) {
    const message = "Ingot has no driver for spec.bmc.interface. Set it to lanplus, lan or redfish.";
    throw new AccessError("UnsupportedInterface", message);
  }
  if (protocol !== "redfish" && endpoint.includes("://")) {
    const message = "IPMI takes no URL. Set spec.bmc.interface to redfish, or spec.bmc.endpoint to a host or address.";
    throw new AccessError("InvalidSettings", message);
  }
}

/** Picks the System where a BMC has several. */
function uuidOf(server: Server): string | undefined {
  return uuidKeyOf(server) ? (parseUuid(server.spec.hardware?.system?.uuid ?? "") ?? server.metadata.name) : undefined;
}

async function tlsOf({ tls }: BmcSpec, read: ReadValue): Promise<RedfishOptions["tls"]> {
  if (tls?.caFrom) return { ca: await read("tls.caFrom", tls.caFrom) };
  if (tls?.fingerprint) return { fingerprint: tls.fingerprint };
  return tls?.insecureSkipVerify ? { insecure: true } : undefined;
}

/** Reads each Secret once. */
function valueReader(get: (ref: SecretName) => Promise<Secret | undefined>): ReadValue {
  const read = new Map<string, Secret | undefined>();
  return async (field, source) => {
    const { namespace = "", name = "", key = "" } = source?.secretKeyRef ?? {};
    const id = `${namespace}/${name}`;
    if (!read.has(id)) read.set(id, await get({ namespace, name }));
    const value = secretText(read.get(id), key);
    if (value) return value;
    const cause = read.get(id) ? `has no value for the key ${JSON.stringify(key.slice(0, 253))}` : "does not exist";
    throw new AccessError("CredentialsMissing", `Secret ${id} ${cause}. Add it, or correct spec.bmc.${field}.`);
  };
}

async function readSecret(
  kube: Client,
  ref: SecretName,
  signal: AbortSignal,
  service?: string,
): Promise<Secret | undefined> {
  if (![ref.namespace, ref.name].every((part) => /^[a-z\d][a-z\d.-]{0,252}$/.test(part))) {
    throw new AccessError(
      "CredentialsMissing",
      "A secretKeyRef in spec.bmc cannot name a Secret. Give it a valid namespace and name.",
    );
  }
  try {
    return await kube.get(secrets, ref, { signal });
  } catch (error) {
    if (!(error instanceof ApiError) || error.code !== 403) throw error;
    const secret = `Secret ${ref.namespace}/${ref.name}`;
    throw new AccessError(
      "SecretUnreadable",
      service
        ? `${service} may not read ${secret}. Let its service account get that Secret.`
        : `You may not read ${secret}, which the BMC's login needs. Ask for a role that may get it.`,
    );
  }
}
