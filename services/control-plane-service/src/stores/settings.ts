import type { Content, DataStore } from "@ingot/api";
import type { StoreSettings } from "@ingot/datastore";
import { keyOf, type Secret, secretText } from "@ingot/kube";
import { Obstacle } from "../obstacle.ts";

/** NAMESPACE/NAME of each Secret that it names. */
export function secretsOf({ spec: { basicAuth, tlsConfig } }: DataStore): string[] {
  const groups = [basicAuth, tlsConfig?.certificateAuthority, tlsConfig?.clientCertificate];
  const contents = groups.flatMap((group) => Object.values<Content | undefined>(group ?? {}));
  return [...new Set(contents.flatMap((each) => (each?.secretReference ? [keyOf(each.secretReference)] : [])))];
}

/** Throws an Obstacle if a Secret or its key is missing. */
export function settingsOf({ metadata, spec }: DataStore, secrets: Map<string, Secret | undefined>): StoreSettings {
  function read({ content = "", secretReference: ref }: Content): string {
    if (!ref) return Buffer.from(content, "base64").toString();
    const text = secretText(secrets.get(keyOf(ref)), ref.keyPath);
    if (text !== undefined) return text;
    const message = `DataStore ${metadata.name} needs a Secret ${keyOf(ref)} with the key ${ref.keyPath}. Create it.`;
    throw new Obstacle("SecretMissing", message);
  }
  // A Secret that was made from a file often ends in a line break, which no login does.
  const readLine = (content: Content): string => read(content).replace(/\r?\n$/, "");

  const { driver, endpoints, basicAuth, tlsConfig } = spec;
  const { certificateAuthority: ca, clientCertificate: client } = tlsConfig ?? {};
  return {
    driver,
    endpoints,
    login: basicAuth && { username: readLine(basicAuth.username), password: readLine(basicAuth.password) },
    tls: ca && {
      ca: read(ca.certificate),
      caKey: ca.privateKey && read(ca.privateKey),
      client: client && { cert: read(client.certificate), key: read(client.privateKey) },
    },
  };
}
