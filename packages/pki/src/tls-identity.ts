import { KeyObject, webcrypto } from "node:crypto";
import { isIP } from "node:net";
import { x509 } from "./x509.ts";

/** A certificate and its private key, both PEM. */
export interface TlsIdentity {
  cert: string;
  key: string;
}

const algorithm = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };
const dayMs = 24 * 60 * 60 * 1000;

/** Makes a self-signed P-256 server certificate, good for ten years. `hosts` are DNS names or IP addresses. */
export async function createTlsIdentity(subject: {
  commonName: string;
  hosts?: readonly string[];
  /** It signs certificates, and serves nothing. */
  isAuthority?: boolean;
}): Promise<TlsIdentity> {
  const keys = await webcrypto.subtle.generateKey(algorithm, true, ["sign", "verify"]);
  const names = (subject.hosts ?? []).map((value) => ({ type: isIP(value) ? "ip" : "dns", value }) as const);
  const certificate = await x509.X509CertificateGenerator.createSelfSigned({
    name: new x509.Name([{ CN: [{ utf8String: subject.commonName }] }]),
    // A hardware clock kept in local time can be most of a day behind.
    notBefore: new Date(Date.now() - dayMs),
    notAfter: new Date(Date.now() + 3650 * dayMs),
    signingAlgorithm: algorithm,
    keys,
    extensions: subject.isAuthority
      ? [
          new x509.BasicConstraintsExtension(true, undefined, true),
          new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign, true),
        ]
      : [
          new x509.BasicConstraintsExtension(false, undefined, true),
          new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
          new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
          ...(names.length > 0 ? [new x509.SubjectAlternativeNameExtension(names)] : []),
        ],
  });
  return {
    cert: `${certificate.toString("pem").trimEnd()}\n`,
    key: KeyObject.from(keys.privateKey).export({ type: "pkcs8", format: "pem" }).toString(),
  };
}
