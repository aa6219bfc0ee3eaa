import { setTimeout as sleep } from "node:timers/promises";
import { type ActionName, annotations, type Server, servers } from "@ingot/api";
import { type Client, isConflict, type MergePatch } from "@ingot/kube";
import { isPaused, recordsOf, wipeCodeOf } from "@ingot/lifecycle";

export type Change =
  | { kind: "accept" }
  | { kind: "cordon"; cordoned: boolean }
  /** Null removes a label. */
  | { kind: "label"; labels: Record<string, string | null> }
  /** The codes are those of the Server that the person was shown, so a server that has changed hands since refuses. */
  | { kind: "power"; action: ActionName; overrideCode?: string | undefined }
  | { kind: "wipe"; wipeCode: string };

/** The controller did not take a request. The message has the cause and the remedy. */
export class Refused extends Error {
  override readonly name = "Refused";
}

const answerMs = 15_000;

function patchFor(change: Change): MergePatch<Server> {
  switch (change.kind) {
    case "accept":
      return { spec: { accepted: true } };
    case "cordon":
      return { spec: { cordoned: change.cordoned } };
    case "label":
      return { metadata: { labels: change.labels } };
    case "power": {
      const override = change.overrideCode === "" ? undefined : change.overrideCode;
      return {
        metadata: { annotations: { [annotations.action]: change.action, [annotations.override]: override ?? null } },
      };
    }
    case "wipe":
      return { metadata: { annotations: { [annotations.wipe]: change.wipeCode } } };
  }
}

/** False if the Server has changed meanwhile, perhaps by the answer. */
async function withdraw(kube: Client, server: Server): Promise<boolean> {
  const none = { [annotations.action]: null, [annotations.override]: null, [annotations.wipe]: null };
  try {
    await kube.patch(servers, server, { metadata: { annotations: none } }, { ifUnchanged: true });
    return true;
  } catch (error) {
    if (isConflict(error)) return false;
    throw error;
  }
}

/**
 * The controller removes a request in the same write that records its answer. One that it leaves is withdrawn, or it
 * would be carried out long after the person was told that it had failed.
 */
async function answered(kube: Client, asked: Server, annotation: string): Promise<Server> {
  const deadline = performance.now() + answerMs;
  for (let pauseMs = 25; ; pauseMs = Math.min(pauseMs * 2, 500)) {
    await sleep(pauseMs);
    const server = await kube.get(servers, asked.metadata.name);
    if (server?.metadata.uid !== asked.metadata.uid) throw new Refused("The Server was deleted meanwhile.");
    if (!(annotation in (server.metadata.annotations ?? {}))) return server;
    const isIgnored = annotation === annotations.wipe && isPaused(server);
    if ((isIgnored || performance.now() > deadline) && (await withdraw(kube, server))) {
      throw new Refused(
        isIgnored
          ? "The Server is paused. Remove its paused annotation first."
          : `The controller did not answer in ${answerMs / 1000} s, so the request was withdrawn. Run ingot doctor.`,
      );
    }
  }
}

/**
 * Changes the Server that has this name and UID, and never a namesake. For power and a wipe it waits until the controller
 * has taken the request, not until that is carried out.
 */
export async function changeServer(kube: Client, seen: { name: string; uid: string }, change: Change): Promise<Server> {
  const patch = patchFor(change);
  const asked = await kube.patch(servers, seen.name, { ...patch, metadata: { ...patch.metadata, uid: seen.uid } });
  if (change.kind === "power") {
    const server = await answered(kube, asked, annotations.action);
    const { refusal } = recordsOf(server);
    if (refusal) throw new Refused(refusal.message);
    return server;
  }
  if (change.kind !== "wipe") return asked;
  const server = await answered(kube, asked, annotations.wipe);
  if (wipeCodeOf(server) !== wipeCodeOf(asked) && wipeCodeOf(asked) === change.wipeCode) return server;
  throw new Refused(
    "The wipe was refused: the server is claimed, is not accepted, or has changed since you looked. Look at it again.",
  );
}
