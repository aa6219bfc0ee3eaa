import { createPrivateKey, generateKeyPairSync, type KeyObject, randomBytes, type webcrypto } from "node:crypto";
import { X509Certificate } from "node:crypto";
import { isIP } from "node:net";
import type { TlsIdentity } from "./tls-identity.ts";
import { x509 } from "./x509.ts";

const dayMs = 24 * 60 * 60 * 1000;
const authorityMs = 3650 * dayMs;

/** Its message completes "The CA ...". */
export class AuthorityError extends Error {
  override readonly name = "AuthorityError";
}

export interface CertificateRequest {
  commonName: string;
  /** To Kubernetes, the user's group. */
  organization?: string;
  /** DNS names or IP addresses. With any, it can serve. */
  hosts?: readonly string[];
  isClient?: boolean;
  lifetimeMs: number;
}

const curves: Record<string, string> = { prime256v1: "P-256", secp384r1: "P-384", secp521r1: "P-521" };

function signingKeyOf(key: KeyObject): webcrypto.CryptoKey {
  const namedCurve = curves[key.asymmetricKeyDetails?.namedCurve ?? ""];
  if (namedCurve) return key.toCryptoKey({ name: "ECDSA", namedCurve }, false, ["sign"]);
  if (key.asymmetricKeyType !== "rsa") throw new AuthorityError("has a key that is neither RSA nor ECDSA");
  return key.toCryptoKey({ name: "RSASSA-PKCS1-v1_5", hash: "SHA-256" }, false, ["sign"]);
}

const nameOf = (commonName: string, organization?: string): InstanceType<typeof x509.Name> =>
  new x509.Name([
    ...(organization ? [{ O: [{ utf8String: organization }] }] : []),
    { CN: [{ utf8String: commonName }] },
  ]);

/** P-256, both in PEM. */
export function createKeyPair(): { publicKey: string; privateKey: string } {
  return generateKeyPairSync("ec", {
    namedCurve: "P-256",
    publicKeyEncoding: { type: "spki", format: "pem" },
    privateKeyEncoding: { type: "pkcs8", format: "pem" },
  });
}

type Terms = Parameters<typeof x509.X509CertificateGenerator.create>[0];

async function sign(terms: Terms, lifetimeMs: number): Promise<string> {
  // A hardware clock kept in local time can be most of a day behind.
  const validity = { notBefore: new Date(Date.now() - dayMs), notAfter: new Date(Date.now() + lifetimeMs) };
  const certificate = await x509.X509CertificateGenerator.create({ ...terms, ...validity });
  return `${certificate.toString("pem").trimEnd()}\n`;
}

/** A CA for ten years. Its name gets a random ending, so that two of them in one bundle cannot be confused. */
export async function createAuthority(name: string): Promise<TlsIdentity> {
  const { publicKey, privateKey: key } = createKeyPair();
  const id = randomBytes(20).toString("hex");
  const subject = nameOf(`${name} ${id.slice(0, 8)}`);
  const extensions = [
    new x509.BasicConstraintsExtension(true, undefined, true),
    new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign, true),
    new x509.SubjectKeyIdentifierExtension(id),
  ];
  const keys = { publicKey: new x509.PublicKey(publicKey), signingKey: signingKeyOf(createPrivateKey(key)) };
  return { cert: await sign({ subject, issuer: subject, extensions, ...keys }, authorityMs), key };
}

/** Issues certificates under a CA that anyone may have made. */
export class Issuer {
  readonly #name: InstanceType<typeof x509.Name>;
  readonly #keyId: string | undefined;
  readonly #key: webcrypto.CryptoKey;

  /** Of several certificates, it takes the one that the key belongs to. Throws AuthorityError. */
  constructor({ cert, key }: TlsIdentity) {
    let own: X509Certificate | undefined;
    let privateKey: KeyObject;
    try {
      privateKey = createPrivateKey(key);
      const all = cert.match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? [];
      own = all.map((pem) => new X509Certificate(pem)).find((each) => each.checkPrivateKey(privateKey));
    } catch {
      throw new AuthorityError("has a certificate or a key that is not PEM, or a key with a passphrase");
    }
    if (!own) throw new AuthorityError("has no certificate that its key belongs to");
    if (!own.ca) throw new AuthorityError("has a certificate that may not sign others");
    const parsed = new x509.X509Certificate(own.raw);
    this.#name = parsed.subjectName;
    this.#keyId = parsed.getExtension(x509.SubjectKeyIdentifierExtension)?.keyId;
    this.#key = signingKeyOf(privateKey);
  }

  async issue({
    commonName,
    organization,
    hosts = [],
    isClient,
    lifetimeMs,
  }: CertificateRequest): Promise<TlsIdentity> {
    const { publicKey, privateKey: key } = createKeyPair();
    const names = hosts.map((value) => ({ type: isIP(value) ? "ip" : "dns", value }) as const);
    const { serverAuth, clientAuth } = x509.ExtendedKeyUsage;
    const extensions = [
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
      new x509.ExtendedKeyUsageExtension([
        ...(names.length > 0 ? [serverAuth] : []),
        ...(isClient ? [clientAuth] : []),
      ]),
      ...(names.length > 0 ? [new x509.SubjectAlternativeNameExtension(names)] : []),
      // Strict verifiers, such as Python's, refuse a certificate without it.
      ...(this.#keyId ? [new x509.AuthorityKeyIdentifierExtension(this.#keyId)] : []),
    ];
    const keys = { publicKey: new x509.PublicKey(publicKey), signingKey: this.#key };
    const subject = nameOf(commonName, organization);
    return { cert: await sign({ subject, issuer: this.#name, extensions, ...keys }, lifetimeMs), key };
  }
}
