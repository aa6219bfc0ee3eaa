import { X509Certificate } from "node:crypto";
import { annotations, capiOwnerOf, type CaStep, caSteps, clusterNameLabel } from "@ingot/api";
import { type Secret, secrets } from "@ingot/kube";
import type { TlsIdentity } from "@ingot/pki";
import { createAuthority } from "@ingot/pki/issue";
import { Obstacle } from "../obstacle.ts";
import type { Pass } from "./pass.ts";
import { recordOf } from "./record.ts";
import { filesOf, findSecret, type Kept, writeSecret } from "./secrets.ts";

/** All of it is in one Secret, so that no step of a rotation can be half taken. */
export interface AuthorityState {
  /** Signs the certificates of clients, and nodes' requests. */
  signer: TlsIdentity;
  /** In a rotation: first the new CA, and once that signs, the old one. */
  other?: TlsIdentity | undefined;
  step?: CaStep | undefined;
  /** The value of ingot.dev/rotate-ca that was last acted on. */
  request: string;
  code?: string | undefined;
}

export interface Authority extends AuthorityState {
  secret: Kept;
  /** Signs what the API server shows to nodes, which must be a CA that every one of them knows. */
  nodeFacing: TlsIdentity;
  /** Every CA that is trusted. */
  bundle: string;
  notAfter: string;
}

const recorded = { step: "ingot.dev/ca-step", request: "ingot.dev/ca-request", code: "ingot.dev/ca-code" };

export const rotationRequestOf = ({ tenant }: Pass): string =>
  tenant.metadata.annotations?.[annotations.rotateCa] ?? "";

export const capiSecretType = "cluster.x-k8s.io/secret";

const secretName = ({ name }: Pass): string => `${name}-ca`;

/** A CA from elsewhere may have only the keys of a TLS Secret. */
function stateIn(pass: Pass, secret: Secret): AuthorityState {
  const [files, notes = {}] = [filesOf(secret), secret.metadata.annotations];
  const pair = (name: string): TlsIdentity | undefined => {
    const [cert, key] = [files[`${name}.crt`], files[`${name}.key`]];
    return cert && key ? { cert: `${cert.trim()}\n`, key } : undefined;
  };
  const signer = pair("ca") ?? pair("tls");
  if (!signer) throw new Obstacle("CaInvalid", `Secret ${secretName(pass)} lacks ca.crt or ca.key. Restore it.`);
  return {
    signer,
    other: pair("other"),
    step: caSteps.find((step) => step === notes[recorded.step]),
    request: notes[recorded.request] ?? rotationRequestOf(pass),
    code: [notes[recorded.code]].find(Boolean),
  };
}

function expiryOf(pass: Pass, { cert }: TlsIdentity): string {
  try {
    return new X509Certificate(cert).validToDate.toISOString();
  } catch {
    throw new Obstacle("CaInvalid", `ca.crt of Secret ${secretName(pass)} is no certificate in PEM. Restore it.`);
  }
}

export async function writeAuthority(pass: Pass, state: AuthorityState, seen: Secret | undefined): Promise<Authority> {
  const { signer, other, step, request, code } = state;
  const notAfter = expiryOf(pass, signer);
  const bundle = signer.cert + (other?.cert ?? "");
  const files = {
    ...{ "ca.crt": signer.cert, "ca.key": signer.key, "bundle.crt": bundle },
    ...{ "tls.crt": bundle, "tls.key": signer.key },
    ...(other && { "other.crt": other.cert, "other.key": other.key }),
  };
  // Cluster API looks for a Cluster's CA under this very name, if the two are namesakes.
  const isClusters = capiOwnerOf(pass.tenant, "Cluster")?.name === pass.name;
  const secret = await writeSecret(pass, secretName(pass), seen, files, {
    labels: isClusters ? { [clusterNameLabel]: pass.name } : undefined,
    annotations: { [recorded.step]: step ?? "", [recorded.request]: request, [recorded.code]: code ?? "" },
    type: capiSecretType,
  });
  return { ...state, secret, bundle, notAfter, nodeFacing: (step === "RollingNodes" ? other : undefined) ?? signer };
}

/** A new CA for a tenant that has had one would lock out all of its nodes, so that takes an operator's word. */
export async function keepAuthority(pass: Pass): Promise<Authority & { seen: Secret | undefined }> {
  const { context, tenant } = pass;
  const name = secretName(pass);
  const hadOne = recordOf(tenant) !== undefined;
  const seen = findSecret(pass, name) ?? (hadOne ? await context.kube.get(secrets, pass.metadata(name)) : undefined);
  if (seen) pass.requireOwn(seen);
  else if (hadOne && tenant.metadata.annotations?.[annotations.confirmCa] !== "new") {
    const remedy = `Restore it. To have a new CA that no node knows, annotate the tenant with ${annotations.confirmCa}=new.`;
    throw new Obstacle("CaMissing", `Secret ${name} is missing. ${remedy}`);
  }
  const state = seen
    ? stateIn(pass, seen)
    : { signer: await createAuthority("kubernetes"), request: rotationRequestOf(pass) };
  return { ...(await writeAuthority(pass, state, seen)), seen: findSecret(pass, name) };
}
