import { createPrivateKey, generateKeyPairSync, type KeyObject, randomBytes, sign, X509Certificate } from "node:crypto";
import { isIP } from "node:net";
import ipaddr from "ipaddr.js";
import { childrenOf, contentOf, element, oid, sequence, tags, time } from "./der.ts";
import type { TlsIdentity } from "./tls-identity.ts";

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

const ids = {
  ...{ commonName: oid("2.5.4.3"), organization: oid("2.5.4.10") },
  ...{ subjectKeyId: oid("2.5.29.14"), keyUsage: oid("2.5.29.15"), altNames: oid("2.5.29.17") },
  ...{ basicConstraints: oid("2.5.29.19"), authorityKeyId: oid("2.5.29.35"), extendedKeyUsage: oid("2.5.29.37") },
  ...{ serverAuth: oid("1.3.6.1.5.5.7.3.1"), clientAuth: oid("1.3.6.1.5.5.7.3.2") },
};
/** Each with SHA-256, by the type of the signer's key. */
const algorithms: Partial<Record<string, Buffer>> = {
  ec: sequence(oid("1.2.840.10045.4.3.2")),
  rsa: sequence(oid("1.2.840.113549.1.1.11"), element(tags.null)),
};
const fieldTags = { version: 0xa0, extensions: 0xa3, keyId: 0x80, dnsName: 0x82, ipAddress: 0x87 };
const version3 = element(fieldTags.version, element(tags.integer, Buffer.of(2)));
const yes = element(tags.boolean, Buffer.of(0xff));
/** The number of unused bits, and then the bits. */
const usages = { digitalSignature: Buffer.of(7, 0x80), keyCertSign: Buffer.of(2, 0x04) };

const extension = (id: Buffer, value: Buffer, ...critical: Buffer[]): Buffer =>
  sequence(id, ...critical, element(tags.octetString, value));
const usage = (bits: Buffer): Buffer => extension(ids.keyUsage, element(tags.bitString, bits), yes);

function nameOf(commonName: string, organization?: string): Buffer {
  const part = (id: Buffer, text: string): Buffer =>
    element(tags.set, sequence(id, element(tags.utf8String, Buffer.from(text))));
  return sequence(...(organization ? [part(ids.organization, organization)] : []), part(ids.commonName, commonName));
}

function altName(host: string): Buffer {
  if (!isIP(host)) return element(fieldTags.dnsName, Buffer.from(host));
  // ipaddr.js would read ::192.0.2.1 as ::ffff:192.0.2.1. A URL spells it in hexadecimal.
  const address = isIP(host) === 6 ? new URL(`http://[${host}]`).hostname.slice(1, -1) : host;
  return element(fieldTags.ipAddress, Buffer.from(ipaddr.parse(address).toByteArray()));
}

/** P-256, both in PEM. */
export function createKeyPair(): { publicKey: string; privateKey: string } {
  return generateKeyPairSync("ec", {
    namedCurve: "P-256",
    publicKeyEncoding: { type: "spki", format: "pem" },
    privateKeyEncoding: { type: "pkcs8", format: "pem" },
  });
}

interface Signer {
  name: Buffer;
  key: KeyObject;
}

/** For a new key. Without a signer, that signs it itself. */
function certify(subject: Buffer, extensions: Buffer[], lifetimeMs: number, by?: Signer): TlsIdentity {
  const { publicKey, privateKey: key } = createKeyPair();
  const signer = by ?? { name: subject, key: createPrivateKey(key) };
  const algorithm = algorithms[signer.key.asymmetricKeyType ?? ""];
  if (!algorithm) throw new AuthorityError("has a key that is neither RSA nor ECDSA");
  const signed = sequence(
    version3,
    // The first byte makes it positive, and as short as it can be.
    element(tags.integer, Buffer.of(0x40), randomBytes(15)),
    algorithm,
    signer.name,
    // A hardware clock kept in local time can be most of a day behind.
    sequence(time(new Date(Date.now() - dayMs)), time(new Date(Date.now() + lifetimeMs))),
    subject,
    Buffer.from(publicKey.replace(/-----.*-----/g, ""), "base64"),
    element(fieldTags.extensions, sequence(...extensions)),
  );
  const der = sequence(signed, algorithm, element(tags.bitString, Buffer.of(0), sign("sha256", signed, signer.key)));
  const lines = der.toString("base64").match(/.{1,64}/g) ?? [];
  return { cert: ["-----BEGIN CERTIFICATE-----", ...lines, "-----END CERTIFICATE-----", ""].join("\n"), key };
}

/** A CA for ten years. Its name gets a random ending, so that two of them in one bundle cannot be confused. */
export function createAuthority(name: string): TlsIdentity {
  const id = randomBytes(20);
  const extensions = [
    extension(ids.basicConstraints, sequence(yes), yes),
    usage(usages.keyCertSign),
    extension(ids.subjectKeyId, element(tags.octetString, id)),
  ];
  return certify(nameOf(`${name} ${id.toString("hex", 0, 4)}`), extensions, authorityMs);
}

function certificateOf({ cert, key: text }: TlsIdentity): { own: X509Certificate | undefined; key: KeyObject } {
  try {
    const key = createPrivateKey(text);
    const all = cert.match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? [];
    return { key, own: all.map((pem) => new X509Certificate(pem)).find((each) => each.checkPrivateKey(key)) };
  } catch {
    throw new AuthorityError("has a certificate or a key that is not PEM, or a key with a passphrase");
  }
}

/** Issues certificates under a CA that anyone may have made. */
export class Issuer {
  readonly #signer: Signer;
  readonly #keyId: Buffer | undefined;

  /** Of several certificates, it takes the one that the key belongs to. Throws AuthorityError. */
  constructor(ca: TlsIdentity) {
    const { own, key } = certificateOf(ca);
    if (!own) throw new AuthorityError("has no certificate that its key belongs to");
    if (!algorithms[key.asymmetricKeyType ?? ""]) throw new AuthorityError("has a key that is neither RSA nor ECDSA");
    const fields = childrenOf(childrenOf(own.raw)[0]);
    const [version, _serial, _algorithm, _issuer, _validity, name] = fields;
    if (!own.ca || !name || !version?.equals(version3))
      throw new AuthorityError("has a certificate that may not sign others");
    const extensions = childrenOf(childrenOf(fields.find((each) => each[0] === fieldTags.extensions))[0]).map(
      childrenOf,
    );
    const keyId = extensions.find(([id]) => id?.equals(ids.subjectKeyId))?.at(-1);
    this.#signer = { name, key };
    this.#keyId = keyId && contentOf(contentOf(keyId));
  }

  issue({ commonName, organization, hosts = [], isClient, lifetimeMs }: CertificateRequest): TlsIdentity {
    const serves = hosts.length > 0;
    const extensions = [
      usage(usages.digitalSignature),
      extension(
        ids.extendedKeyUsage,
        sequence(...(serves ? [ids.serverAuth] : []), ...(isClient ? [ids.clientAuth] : [])),
      ),
      ...(serves ? [extension(ids.altNames, sequence(...hosts.map(altName)))] : []),
      // Strict verifiers, such as Python's, refuse a certificate without it.
      ...(this.#keyId ? [extension(ids.authorityKeyId, sequence(element(fieldTags.keyId, this.#keyId)))] : []),
    ];
    return certify(nameOf(commonName, organization), extensions, lifetimeMs, this.#signer);
  }
}
