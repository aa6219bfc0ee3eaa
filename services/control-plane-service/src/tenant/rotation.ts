import { annotations, nodePoolLabel } from "@ingot/api";
import { predatesCa } from "@ingot/clusters";
import type { Secret } from "@ingot/kube";
import { createAuthority } from "@ingot/pki/issue";
import { type AuthorityState, codeOf, rotationRequestOf, writeAuthority } from "./authority.ts";
import { claimsOf, listed } from "./nodes.ts";
import type { Pass } from "./pass.ts";
import { countPods } from "./pods.ts";

const nodesMs = 5000;

const podsMust = {
  Trusting: "trust the new CA",
  RollingNodes: "sign with the new CA",
  Switching: "show certificates of the new CA",
  Retiring: "no longer trust the old CA",
};

/** Whether nothing needs the old CA any longer. */
async function isLetGo(pass: Pass, code: string): Promise<boolean> {
  const old = (await claimsOf(pass)).filter(
    (claim) => claim.metadata.labels?.[nodePoolLabel] && predatesCa(claim, code),
  );
  if (old.length > 0) {
    const message = `Both CAs are trusted while the pools replace their nodes. Still to go: ${listed(old)}.`;
    pass.note({ reason: "RollingNodes", message }, nodesMs);
    return false;
  }
  if (pass.tenant.metadata.annotations?.[annotations.confirmCa] === code) return true;
  pass.note({
    reason: "AwaitingConfirmation",
    message:
      "Both CAs are trusted, and no pool has an old node. Join other nodes anew and hand out new kubeconfigs. " +
      `Then annotate the tenant with ${annotations.confirmCa}=${code}.`,
  });
  return false;
}

async function nextState(pass: Pass, state: AuthorityState, isRolledOut: boolean): Promise<AuthorityState | undefined> {
  const { signer, other, step, code } = state;
  if (!step) {
    const request = rotationRequestOf(pass);
    if (!request || request === state.request) return undefined;
    return { ...state, request, other: createAuthority("kubernetes"), step: "Trusting" };
  }
  const signersCode = codeOf(signer);
  const waitsForNodes = step === "RollingNodes" && code === signersCode;
  // A pod that is ending may still lead, and so sign.
  if (!waitsForNodes && !(isRolledOut && (await countPods(pass)).ending === 0)) {
    pass.note(
      { reason: "RotatingCa", message: `Its pods are being replaced by ones that ${podsMust[step]}.` },
      isRolledOut ? 1000 : undefined,
    );
    return undefined;
  }
  switch (step) {
    case "Trusting":
      return { ...state, signer: other ?? signer, other: signer, step: "RollingNodes" };
    case "RollingNodes":
      if (!waitsForNodes) return { ...state, code: signersCode };
      return (await isLetGo(pass, signersCode)) ? { ...state, step: "Switching" } : undefined;
    case "Switching":
      return { ...state, other: undefined, step: "Retiring" };
    case "Retiring":
      return { ...state, step: undefined };
  }
}

/** Takes the next step of a CA rotation, if it is due. `isRolledOut` says that every pod has the present state. */
export async function rotateAuthority(
  pass: Pass,
  state: AuthorityState & { seen: Secret | undefined },
  isRolledOut: boolean,
): Promise<void> {
  const next = await nextState(pass, state, isRolledOut);
  if (!next) return;
  await writeAuthority(pass, next, state.seen);
  pass.note({ reason: "RotatingCa", message: "The rotation of its CA has taken a step." }, 0);
  if (next.step === state.step) return;
  const message = next.step ? `The rotation of its CA is at the step ${next.step}.` : "Its CA has been rotated.";
  pass.context.recorder.normal(pass.tenant, "CaRotation", message);
}
