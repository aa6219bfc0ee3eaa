import { randomUUID } from "node:crypto";
import { isIP } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { type Client, sameJson } from "@ingot/kube";
import type { Denial, WantedNode } from "@ingot/lifecycle";
import ipaddr from "ipaddr.js";
import { type Csr, csrs } from "./kinds.ts";

export const signers = {
  client: "kubernetes.io/kube-apiserver-client-kubelet",
  serving: "kubernetes.io/kubelet-serving",
};
export type CertificateUse = keyof typeof signers;

const usages = { client: "client auth", serving: "server auth" };
const signingMs = 15_000;

const canonical = (host: string): string => (isIP(host) ? ipaddr.parse(host).toNormalizedString() : host);

/** What a machine wrote ends up in a status, and so in terminals. */
const quoted = (names: string[]): string =>
  JSON.stringify(names.slice(0, 4).map((name) => name.slice(0, 80).replace(/[^ -~]/g, "?")));

/** Why the node may not have this certificate. Undefined if it may. */
export async function checkCsr(pem: string, use: CertificateUse, node: WantedNode): Promise<Denial | undefined> {
  // The X.509 library is large, and many installations join no node.
  const { CsrError, nodeSubject, readCsr } = await import("@ingot/pki/csr");
  const asked = await readCsr(pem).catch((error: unknown) => {
    if (error instanceof CsrError) return error;
    throw error;
  });
  if (asked instanceof CsrError) return { reason: "CsrInvalid", message: `The ${use} CSR ${asked.message}.` };

  const subject = nodeSubject(node.name);
  if (!sameJson(asked.subject.toSorted(), subject.toSorted())) {
    return {
      reason: "WrongSubject",
      message: `The ${use} CSR is for ${quoted(asked.subject)}, not ${subject.join(", ")}.`,
    };
  }
  const allowed = use === "serving" ? [node.name, ...node.addresses] : [];
  const foreign = asked.hosts.filter((host) => !allowed.map(canonical).includes(canonical(host)));
  if (foreign.length === 0) return undefined;
  const remedy =
    use === "serving"
      ? `It may name ${allowed.slice(0, 8).join(", ")}. Give the node a fixed address, by a Subnet or a reservation.`
      : "It may name no host.";
  return { reason: "WrongNames", message: `The ${use} CSR names ${quoted(foreign)}. ${remedy}` };
}

/** Approves it, or with a `denial` denies it. */
export async function decideCsr(cluster: Client, csr: Csr, denial?: Denial): Promise<void> {
  const condition = denial
    ? { type: "Denied", ...denial }
    : { type: "Approved", reason: "IngotInventory", message: "Its names are those that Ingot gave this machine." };
  await cluster.jsonPatch(
    csrs,
    csr,
    [
      { op: "test", path: "/metadata/uid", value: csr.metadata.uid },
      { op: "add", path: "/status", value: { conditions: [{ ...condition, status: "True" }] } },
    ],
    { subresource: "approval" },
  );
}

/** Has the cluster's own signer answer a CSR that `checkCsr` has passed. Gives the certificate in PEM. */
export async function signInCluster(cluster: Client, pem: string, use: CertificateUse): Promise<string | Denial> {
  const spec = {
    request: Buffer.from(pem).toString("base64"),
    signerName: signers[use],
    usages: ["digital signature", usages[use]],
  };
  const csr = await cluster.create(csrs, { metadata: { name: `ingot-${randomUUID()}` }, spec });
  try {
    await decideCsr(cluster, csr);
    const deadline = performance.now() + signingMs;
    for (let pauseMs = 25; performance.now() < deadline; pauseMs = Math.min(2 * pauseMs, 1000)) {
      await sleep(pauseMs);
      const { certificate, conditions } = (await cluster.get(csrs, csr))?.status ?? {};
      if (certificate) return Buffer.from(certificate, "base64").toString();
      const failed = conditions?.find(({ type }) => type === "Failed");
      if (failed)
        return {
          reason: "NotSigned",
          message: `The cluster's signer refused the ${use} CSR: ${quoted([failed.message ?? ""])}.`,
        };
    }
    const remedy = "Check that its kube-controller-manager runs, and has --cluster-signing-cert-file.";
    return {
      reason: "NotSigned",
      message: `The cluster did not sign the approved ${use} CSR in ${signingMs / 1000} s. ${remedy}`,
    };
  } finally {
    // The cluster removes it within a day in any case.
    await cluster.delete(csrs, csr).catch(() => undefined);
  }
}
