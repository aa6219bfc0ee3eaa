import { createHash, X509Certificate } from "node:crypto";

/** The base64url SHA-256 of a certificate's public key (its SPKI), so a pin outlives a reissue for the same key. */
export function pinOf(certificate: string | X509Certificate): string {
  const { publicKey } = typeof certificate === "string" ? new X509Certificate(certificate) : certificate;
  return createHash("sha256")
    .update(publicKey.export({ type: "spki", format: "der" }))
    .digest("base64url");
}
