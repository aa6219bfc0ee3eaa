import { generateKeyPairSync, randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { rename, writeFile } from "node:fs/promises";
import { join } from "node:path";

export interface Credentials {
  /** The path of an administrator's kubeconfig. */
  kubeconfig: string;
  ca: string;
  token: string;
  /** The kube-apiserver flags that name the files, relative to their folder. */
  flags: string[];
}

/** Writes a new serving certificate and administrator's token into `dir`, readable by this user alone. */
export async function writeCredentials(dir: string, url: string): Promise<Credentials> {
  const write = async (name: string, text: string): Promise<void> => {
    await writeFile(join(dir, `${name}.new`), text, { mode: 0o600 });
    await rename(join(dir, `${name}.new`), join(dir, name));
  };

  // The X.509 library is slow to load, and most users of this package start no cluster.
  const { createTlsIdentity } = await import("@ingot/pki");
  const { cert, key } = await createTlsIdentity({ commonName: "kube-apiserver", hosts: ["127.0.0.1", "localhost"] });
  const token = randomBytes(24).toString("hex");
  await write("tls.crt", cert);
  await write("tls.key", key);
  await write("tokens.csv", `${token},admin,admin,system:masters\n`);
  await write("kubeconfig", `${JSON.stringify(kubeconfigFor(url, cert, token), null, 2)}\n`);

  // Kept, so that service-account tokens stay valid when the folder is opened again.
  if (!existsSync(join(dir, "service-account.key"))) {
    const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
    await write("service-account.key", privateKey.export({ type: "sec1", format: "pem" }).toString());
  }

  return {
    kubeconfig: join(dir, "kubeconfig"),
    ca: cert,
    token,
    flags: [
      "--tls-cert-file=tls.crt",
      "--tls-private-key-file=tls.key",
      "--token-auth-file=tokens.csv",
      "--service-account-key-file=service-account.key",
      "--service-account-signing-key-file=service-account.key",
    ],
  };
}

function kubeconfigFor(server: string, ca: string, token: string): object {
  return {
    apiVersion: "v1",
    kind: "Config",
    clusters: [{ name: "ingot", cluster: { server, "certificate-authority-data": btoa(ca) } }],
    users: [{ name: "admin", user: { token } }],
    contexts: [{ name: "ingot", context: { cluster: "ingot", user: "admin" } }],
    "current-context": "ingot",
  };
}
