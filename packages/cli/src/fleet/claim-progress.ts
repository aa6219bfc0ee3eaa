import { type ServerClaim, serverClaims } from "@ingot/api";
import { type Client, keyOf } from "@ingot/kube";
import { type Diagnosis, diagnoseClaim, readinessOf, type Sources } from "@ingot/operations";
import { formatDuration, printable } from "../terminal.ts";
import { note } from "./batch.ts";
import { formatDiagnosis } from "./diagnosis.ts";
import { poll } from "./poll.ts";

/** A diagnosis may list the whole fleet, so it is made less often the longer that nothing changes. */
const diagnoseAfterMs = { first: 2000, longest: 60_000 };

/** Tells each step, and why the claim is stuck whenever it is. Undefined if the time runs out. */
export async function untilReady(
  kube: Client,
  sources: Sources,
  made: ServerClaim,
  timeoutMs: number,
): Promise<ServerClaim | undefined> {
  const startedAt = performance.now();
  const subject = `ServerClaim ${keyOf(made)}`;
  let [latest, told, explained] = [made, "", ""];
  let [pauseMs, diagnoseAt] = [diagnoseAfterMs.first, startedAt + diagnoseAfterMs.first];
  const explain = (diagnosis: Diagnosis): void => {
    if (diagnosis.reason !== explained) note(formatDiagnosis(subject, diagnosis));
    explained = diagnosis.reason;
  };

  for await (const claim of poll(kube, serverClaims, made, startedAt + timeoutMs)) {
    if (!claim || claim.metadata.deletionTimestamp) throw new Error(`${subject} was deleted meanwhile.`);
    latest = claim;
    const { ready, reason, message } = readinessOf(claim);
    if (ready) return claim;
    const state = `${(claim.status?.phase ?? "Pending").padEnd(12)}  ${message}`;
    // A Secret that the claim owns is made just after it.
    const isEarly = reason === "ConfigMissing" && performance.now() - startedAt < diagnoseAfterMs.first;
    if (message && state !== told && !isEarly) {
      note(printable(`${formatDuration(performance.now() - startedAt).padStart(7)}  ${state}`));
      [told, pauseMs, diagnoseAt] = [state, diagnoseAfterMs.first, performance.now() + diagnoseAfterMs.first];
    }
    if (performance.now() < diagnoseAt) continue;
    // It only adds to the progress, so an outage must not end the wait.
    const diagnosis = await diagnoseClaim(sources, claim).catch(() => undefined);
    if (diagnosis?.standing === "stuck" || diagnosis?.standing === "waiting") explain(diagnosis);
    pauseMs = Math.min(pauseMs * 2, diagnoseAfterMs.longest);
    diagnoseAt = performance.now() + pauseMs;
  }
  explain(await diagnoseClaim(sources, latest));
  return undefined;
}
