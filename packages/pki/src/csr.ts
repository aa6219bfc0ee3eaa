import { KeyObject, webcrypto } from "node:crypto";
import { isIP } from "node:net";
import type { Pkcs10CertificateRequest } from "@peculiar/x509";
import { x509 } from "./x509.ts";

export interface CsrNames {
  /** Each as TYPE=VALUE, such as CN=example. */
  subject: string[];
  /** DNS names and IP addresses. */
  hosts: string[];
}

/** Its message completes "The CSR ...". */
export class CsrError extends Error {
  override readonly name = "CsrError";
}

const algorithm = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };
const maxCsrLength = 16 * 1024;
const onePemBlock =
  /^-----BEGIN CERTIFICATE REQUEST-----\r?\n([A-Za-z0-9+/=\r\n]+)-----END CERTIFICATE REQUEST-----\s*$/;
const extensionRequest = "1.2.840.113549.1.9.14";

/** A new P-256 key and a request for it, both PEM. */
export async function createCsr({ subject, hosts }: CsrNames): Promise<{ key: string; csr: string }> {
  const keys = await webcrypto.subtle.generateKey(algorithm, true, ["sign", "verify"]);
  const names = hosts.map((value) => ({ type: isIP(value) ? "ip" : "dns", value }) as const);
  const parts = subject
    .map((part) => part.split(/=(.*)/s))
    .map(([type = "", utf8String = ""]) => ({ [type]: [{ utf8String }] }));
  const request = await x509.Pkcs10CertificateRequestGenerator.create({
    name: new x509.Name(parts),
    keys,
    signingAlgorithm: algorithm,
    extensions: names.length > 0 ? [new x509.SubjectAlternativeNameExtension(names)] : [],
  });
  return {
    key: KeyObject.from(keys.privateKey).export({ type: "pkcs8", format: "pem" }).toString(),
    csr: `${request.toString("pem").trimEnd()}\n`,
  };
}

/** Whatever is more than one list of names is refused, lest the signer read it in another way. */
function hostsIn({ attributes, extensions }: Pkcs10CertificateRequest): string[] {
  const [attribute, ...moreAttributes] = attributes;
  const [extension, ...moreExtensions] = extensions;
  const isPlain = !attribute || (attribute.type === extensionRequest && attribute.values.length === 1);
  const isNames = extension instanceof x509.SubjectAlternativeNameExtension;
  if (!isPlain || moreAttributes.length + moreExtensions.length > 0 || (extension && !isNames)) {
    throw new CsrError("asks for more than a subject and alternative names");
  }
  // Any other kind of name keeps its type, and so equals no host.
  return (isNames ? extension.names.items : []).map(({ type, value }) =>
    type === (isIP(value) ? "ip" : "dns") ? value : `${type}:${value}`,
  );
}

/** The names that a request asks for. Rejects with a CsrError unless its own key signed it. */
export async function readCsr(pem: string): Promise<CsrNames> {
  const body = pem.length <= maxCsrLength ? onePemBlock.exec(pem)?.[1] : undefined;
  if (!body) throw new CsrError("is not one PEM block of at most 16 KiB");
  try {
    const request = new x509.Pkcs10CertificateRequest(Buffer.from(body, "base64"));
    if (!(await request.verify())) throw new CsrError("is not signed by its own key");
    const subject = request.subjectName
      .toJSON()
      .flatMap((part) => Object.entries(part).flatMap(([type, values]) => values.map((value) => `${type}=${value}`)));
    return { subject, hosts: hostsIn(request) };
  } catch (error) {
    throw error instanceof CsrError ? error : new CsrError("cannot be read as PKCS #10");
  }
}

export const nodeSubject = (name: string): string[] => ["O=system:nodes", `CN=system:node:${name}`];
