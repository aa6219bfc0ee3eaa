import { createPrivateKey, X509Certificate } from "node:crypto";
import { secretData, secrets, secretText, type Client, type MergePatch, type Ref, type Secret } from "@ingot/kube";
import { createTlsIdentity, pinOf, type TlsIdentity } from "@ingot/pki";
import type { IdentityState } from "./rotation.ts";

/** Whom a certificate is made for. */
export type Subject = Parameters<typeof createTlsIdentity>[0];

/** The pair in use is `tls`. During a rotation the Secret also has `next`, and then the certificate of `previous`. */
type Slot = "tls" | "next" | "previous";

export function certificateIn(secret: Secret | undefined, slot: Slot): X509Certificate | undefined {
  try {
    return new X509Certificate(secretText(secret, `${slot}.crt`) ?? "");
  } catch {
    return undefined;
  }
}

/** Undefined unless the certificate and the key belong together. */
export function pairIn(secret: Secret | undefined, slot: Slot): TlsIdentity | undefined {
  const [cert = "", key = ""] = ["crt", "key"].map((ending) => secretText(secret, `${slot}.${ending}`));
  try {
    return new X509Certificate(cert).checkPrivateKey(createPrivateKey(key)) ? { cert, key } : undefined;
  } catch {
    return undefined;
  }
}

/** Undefined if the Secret has no certificate. One that Ingot did not issue is the operator's, and is never replaced. */
export function identityIn(secret: Secret, { commonName }: Subject): IdentityState | undefined {
  const current = certificateIn(secret, "tls");
  if (!current) return undefined;
  if (secret.immutable || current.issuer !== `CN=${commonName}`) return { rotates: false, current: pinOf(current) };
  const next = pairIn(secret, "next");
  const previous = certificateIn(secret, "previous");
  return {
    rotates: true,
    current: pinOf(current),
    next: next && pinOf(next.cert),
    previous: previous && pinOf(previous),
  };
}

async function newPair(subject: Subject, slot: Slot): Promise<Record<string, string>> {
  const { cert, key } = await createTlsIdentity(subject);
  return secretData({ [`${slot}.crt`]: cert, [`${slot}.key`]: key });
}

export async function getOrCreateTlsSecret(kube: Client, ref: Ref, subject: Subject): Promise<Secret> {
  const existing = await kube.get(secrets, ref);
  return (
    existing ?? kube.create(secrets, { metadata: ref, type: "kubernetes.io/tls", data: await newPair(subject, "tls") })
  );
}

export async function tlsPatch(
  change: "prepare" | "serve" | "forget" | "replace",
  { data = {} }: Secret,
  subject: Subject,
): Promise<MergePatch<Secret>> {
  const noNext = { "next.crt": null, "next.key": null };
  switch (change) {
    case "prepare":
      return { data: await newPair(subject, "next") };
    case "serve": {
      const { "tls.crt": old = "", "next.crt": cert = "", "next.key": key = "" } = data;
      return { data: { "tls.crt": cert, "tls.key": key, "previous.crt": old, ...noNext } };
    }
    case "forget":
      return { data: { "previous.crt": null } };
    case "replace":
      return { data: { ...(await newPair(subject, "tls")), ...noNext, "ca.crt": null } };
  }
}
