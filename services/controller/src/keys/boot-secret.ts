import { keySecrets, pinsIn } from "@ingot/fleet";
import { messageOf, secretData, secretText, Stalled, type MergePatch, type Secret } from "@ingot/kube";
import { parseKeyRing, type KeyRing } from "@ingot/pki/tokens";
import { z } from "zod";
import type { BootKeyState, Progress } from "./rotation.ts";

const { boot } = keySecrets;
const annotations = { request: "ingot.dev/rotate", answered: "ingot.dev/rotated", progress: "ingot.dev/rotation" };

const time = z.iso.datetime().transform((text) => Date.parse(text));
const progressSchema = z.object({
  stage: z.enum(["idle", "published", "switched"]),
  since: time,
  request: z.string().optional(),
  nextKey: z.string().optional(),
  retiring: z.record(z.string(), time),
});

/** Without a readable record, the keys count as old as their Secret. That is safe: it drops nothing. */
function progressIn({ metadata }: Secret): Progress {
  try {
    return progressSchema.parse(JSON.parse(metadata.annotations?.[annotations.progress] ?? ""));
  } catch {
    return { stage: "idle", since: Date.parse(metadata.creationTimestamp), retiring: {} };
  }
}

function ringIn(secret: Secret): KeyRing {
  try {
    return parseKeyRing(secretText(secret, boot.ring) ?? "");
  } catch (cause) {
    throw new Stalled("InvalidKeyRing", `Secret ${boot.name}: ${messageOf(cause)} Or delete it for a new one.`);
  }
}

export function readBootKeys(secret: Secret): { boot: BootKeyState; request: string | undefined } {
  const { [annotations.request]: request, [annotations.answered]: answered } = secret.metadata.annotations ?? {};
  return { boot: { ring: ringIn(secret), pins: pinsIn(secret), progress: progressIn(secret), answered }, request };
}

export function bootKeyData({ ring, pins }: Pick<BootKeyState, "ring" | "pins">): Record<string, string> {
  return secretData({ [boot.ring]: JSON.stringify(ring), [boot.pins]: pins.join(",") });
}

export function bootKeyPatch(state: BootKeyState): MergePatch<Secret> {
  const { progress, answered } = state;
  const retiring = Object.fromEntries(Object.entries(progress.retiring).map(([id, at]) => [id, new Date(at)]));
  const record = JSON.stringify({ ...progress, since: new Date(progress.since), retiring });
  return {
    metadata: { annotations: { [annotations.progress]: record, [annotations.answered]: answered ?? null } },
    data: bootKeyData(state),
  };
}
