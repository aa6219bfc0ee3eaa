import type { ServerClaim } from "@ingot/api";
import { type CertificateUse, checkCsr, type Csr, decideCsr, signers } from "@ingot/clusters";
import { noteDenial } from "@ingot/fleet";
import { wantedNode } from "@ingot/lifecycle";
import type { Context } from "../context.ts";
import { isNodeOf, machineOf } from "./node.ts";
import type { Views } from "./views.ts";

/** The Node whose own kubelet has asked for a kubelet's certificate, if nobody has answered yet. */
export function pendingFor({ spec, status }: Csr): { node: string; use: CertificateUse } | undefined {
  const node = /^system:node:(.+)$/.exec(spec.username ?? "")?.[1];
  const use = (["client", "serving"] as const).find((each) => signers[each] === spec.signerName);
  return node && use && !status?.conditions?.length ? { node, use } : undefined;
}

/** Answers a kubelet that renews a certificate, by the rules of its first. Other Nodes' CSRs are other approvers'. */
export async function answerRenewal(
  context: Context,
  views: Views,
  csr: Csr,
  use: CertificateUse,
  claim: ServerClaim,
): Promise<void> {
  const machine = machineOf(context, claim);
  const wanted = machine && wantedNode(claim, machine.server);
  if (!wanted || !isNodeOf(wanted, views.nodes.get(wanted.name))) return;
  const denial = await checkCsr(Buffer.from(csr.spec.request, "base64").toString(), use, wanted);
  if (denial) await noteDenial(context, machine.server.metadata.name, { ...denial, isOfNode: true });
  await decideCsr(views.client, csr, denial);
}
