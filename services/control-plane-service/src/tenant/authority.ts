import { X509Certificate } from "node:crypto";
import { annotations, capiOwnerOf, type CaStep, caSteps, clusterNameLabel, tenantControlPlanes } from "@ingot/api";
import { digestOf, type Secret, secrets } from "@ingot/kube";
import type { TlsIdentity } from "@ingot/pki";
import { createAuthority } from "@ingot/pki/issue";
import { Obstacle } from "../obstacle.ts";
import type { Pass } from "./pass.ts";
import { recordOf } from "./record.ts";
import { filesOf, findSecret, type Kept, writeSecret } from "./secrets.ts";
import { firstPlace } from "./storage.ts";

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

export const codeOf = ({ cert }: TlsIdentity): string => digestOf(cert).slice(0, 10);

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
  // The controller manager signs with no chain, and whatever the CA above had signed would be able to log in.
  if (signer.cert.split("BEGIN CERTIFICATE").length > 2) {
    throw new Obstacle("CaInvalid", `Secret ${secretName(pass)} has a chain. Leave only the certificate of its key.`);
  }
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

/** A new CA over data that is there would lock out every node, so that takes an operator's word, each time. */
async function newAuthority(pass: Pass): Promise<Authority> {
  const state = { signer: createAuthority("kubernetes"), request: rotationRequestOf(pass) };
  const place = recordOf(pass.tenant) ? undefined : await firstPlace(pass);
  if (place && !(await place.store.holds(place.tenancy))) return writeAuthority(pass, state, undefined);
  if (pass.tenant.metadata.annotations?.[annotations.confirmCa] !== "new") {
    const remedy = `Restore it. For a new CA, which has every node replaced, annotate the tenant with ${annotations.confirmCa}=new.`;
    throw new Obstacle("CaMissing", `Secret ${secretName(pass)} is missing. ${remedy}`);
  }
  const metadata = { annotations: { [annotations.confirmCa]: null } };
  pass.tenant = await pass.context.kube.patch(tenantControlPlanes, pass.tenant, { metadata });
  return writeAuthority(pass, { ...state, code: codeOf(state.signer) }, undefined);
}

export async function keepAuthority(pass: Pass): Promise<Authority & { seen: Secret | undefined }> {
  const name = secretName(pass);
  const seen = findSecret(pass, name) ?? (await pass.context.kube.get(secrets, pass.metadata(name)));
  if (seen) pass.requireOwn(seen);
  const authority = await (seen ? writeAuthority(pass, stateIn(pass, seen), seen) : newAuthority(pass));
  return { ...authority, seen: findSecret(pass, name) };
}
