import type { TlsIdentity } from "@ingot/pki";

const base64 = (text: string): string => Buffer.from(text).toString("base64");

/** Without a login it only says where the cluster is. Every value is quoted as JSON, so it stays text. */
export function kubeconfigOf(
  cluster: string,
  endpoint: string,
  ca: string,
  login?: { user: string } & TlsIdentity,
): string {
  const quoted = JSON.stringify;
  const clusters = [
    "apiVersion: v1",
    "kind: Config",
    "clusters:",
    `- name: ${quoted(cluster)}`,
    "  cluster:",
    `    server: ${quoted(`https://${endpoint}`)}`,
    `    certificate-authority-data: ${base64(ca)}`,
  ];
  if (!login) return `${clusters.join("\n")}\n`;
  // Tenants' kubeconfigs get merged, so each name has the cluster's in it.
  const name = quoted(`${login.user}@${cluster}`);
  const rest = [
    "users:",
    `- name: ${name}`,
    "  user:",
    `    client-certificate-data: ${base64(login.cert)}`,
    `    client-key-data: ${base64(login.key)}`,
    "contexts:",
    `- name: ${name}`,
    "  context:",
    `    cluster: ${quoted(cluster)}`,
    `    user: ${name}`,
    `current-context: ${name}`,
  ];
  return `${[...clusters, ...rest].join("\n")}\n`;
}
