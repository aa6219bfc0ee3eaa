import type { KeyRing, TokenKey } from "@ingot/pki/tokens";

/** How far rotation has come. It is written together with the token keys, so the two never disagree. */
export interface Progress {
  /** Published: new keys are trusted, but not used. Switched: they are used, and the old TLS keys still trusted. */
  stage: "idle" | "published" | "switched";
  /** When the stage began, in milliseconds since the epoch. */
  since: number;
  /** The request that this rotation answers, if there was one. */
  request?: string | undefined;
  /** The id of the token key that waits to sign. */
  nextKey?: string | undefined;
  /** When each token key that no longer signs may go, by its id. */
  retiring: Record<string, number>;
}

export interface BootKeyState {
  ring: KeyRing;
  pins: string[];
  progress: Progress;
  /** The last request that was answered. */
  answered: string | undefined;
}

/** A TLS Secret, with each of its certificates as a pin. */
export interface IdentityState {
  /** False if the Secret is the operator's to look after. */
  rotates: boolean;
  current: string;
  next?: string | undefined;
  previous?: string | undefined;
}

export interface Observed {
  boot: BootKeyState;
  request: string | undefined;
  agentApi: IdentityState;
  /** `trusted`: the API server's caBundle has all of its certificates. */
  webhook?: (IdentityState & { trusted: boolean }) | undefined;
}

export interface Policy {
  intervalMs: number;
  delayMs: number;
  /** Of the token that lasts longest. */
  tokenLifetimeMs: number;
}

/** At most one write, to one Secret. Whoever looks next, after a crash or as a new leader, finds the step after it. */
export type Step =
  | { kind: "prepare" | "serve" | "forget"; identity: "agentApi" | "webhook" }
  | { kind: "write"; boot: BootKeyState; news: string }
  | { kind: "wait"; until: number };

const maxKeys = 16;
/** Each takes 44 characters of a kernel command line. */
const maxPins = 3;

/** `spare` is a fresh token key, for the step that needs one. */
export function nextStep(observed: Observed, policy: Policy, now: number, spare: TokenKey): Step {
  const step = upkeep(observed, now) ?? advance(observed, policy, now, spare);
  if (step.kind !== "wait") return step;
  return { kind: "wait", until: Math.min(step.until, ...Object.values(observed.boot.progress.retiring)) };
}

/** How long ago the present stage should have ended. */
export function lateness({ stage, since }: Progress, policy: Policy, now: number): number {
  return Math.max(0, now - since - (stage === "idle" ? policy.intervalMs : policy.delayMs));
}

function write(boot: BootKeyState, news: string): Step {
  return { kind: "write", boot, news };
}

function pinsWith({ current, next }: Pick<IdentityState, "current" | "next">, pins: string[]): string[] {
  return [...new Set([current, ...(next ? [next] : []), ...pins])].slice(0, maxPins);
}

/** What holds at every stage, whatever an operator has edited. */
function upkeep({ boot, agentApi }: Observed, now: number): Step | undefined {
  if (!boot.pins.includes(agentApi.current)) {
    return write({ ...boot, pins: pinsWith(agentApi, boot.pins) }, "Pinned the TLS key that agent-api serves");
  }
  // A key that was put back in front signs again, so its date no longer holds.
  const verifying = new Set(boot.ring.slice(1).map(({ id }) => id));
  const dated = Object.entries(boot.progress.retiring);
  const pending = dated.filter(([id, at]) => verifying.has(id) && at > now);
  if (pending.length === dated.length) return undefined;
  const expired = new Set(dated.filter(([id, at]) => verifying.has(id) && at <= now).map(([id]) => id));
  const ring = boot.ring.filter(({ id }) => !expired.has(id));
  const progress = { ...boot.progress, retiring: Object.fromEntries(pending) };
  return write({ ...boot, ring, progress }, "Cleared away retired token keys");
}

function advance(observed: Observed, policy: Policy, now: number, spare: TokenKey): Step {
  const { boot, request, agentApi } = observed;
  const { stage, since, nextKey } = boot.progress;

  if (stage === "idle") {
    const asked = request !== undefined && request !== boot.answered;
    if (!asked && now < since + policy.intervalMs) return { kind: "wait", until: since + policy.intervalMs };
    return forAny(observed, "prepare", ({ next }) => !next) ?? publish(observed, policy, now, spare, request);
  }

  if (stage === "published") {
    const key = boot.ring.find(({ id }) => id === nextKey);
    if (!key || (agentApi.next && !boot.pins.includes(agentApi.next))) {
      return publish(observed, policy, now, key ?? spare, boot.progress.request);
    }
    if (now < since + policy.delayMs) return { kind: "wait", until: since + policy.delayMs };
    if (observed.webhook?.trusted === false) return { kind: "wait", until: Infinity };
    return forAny(observed, "serve", ({ next }) => Boolean(next)) ?? signWith(key, boot, policy, now);
  }

  if (now < since + policy.delayMs) return { kind: "wait", until: since + policy.delayMs };
  return forAny(observed, "forget", ({ previous }) => Boolean(previous)) ?? finish(observed, now);
}

function forAny(
  observed: Observed,
  kind: "prepare" | "serve" | "forget",
  needsIt: (identity: IdentityState) => boolean,
): Step | undefined {
  const identity = (["agentApi", "webhook"] as const).find((name) => {
    const state = observed[name];
    return state?.rotates && needsIt(state);
  });
  return identity && { kind, identity };
}

/** Gives a date to every key but the first. A replica may go on signing with one for as long as the delay. */
function retiringOf(ring: KeyRing, { retiring }: Progress, policy: Policy, now: number): Progress["retiring"] {
  const at = now + policy.delayMs + policy.tokenLifetimeMs;
  return { ...Object.fromEntries(ring.slice(1).map(({ id }) => [id, at])), ...retiring };
}

function publish(observed: Observed, policy: Policy, now: number, key: TokenKey, request: string | undefined): Step {
  const { boot, agentApi, webhook } = observed;
  // The delay must count from when the API server, too, has the new certificate.
  if (webhook?.trusted === false) return { kind: "wait", until: Infinity };
  const ring = boot.ring.includes(key) ? boot.ring : [...boot.ring, key];
  const { retiring } = boot.progress;
  if (ring.length > maxKeys) {
    if (Object.keys(retiring).length > 0) return { kind: "wait", until: Infinity };
    const progress = { ...boot.progress, retiring: retiringOf(boot.ring, boot.progress, policy, now) };
    return write({ ...boot, progress }, "The token key ring is full; rotation waits for its older keys to retire");
  }
  const progress: Progress = { stage: "published", since: now, request, nextKey: key.id, retiring };
  return write({ ...boot, ring, pins: pinsWith(agentApi, boot.pins), progress }, "Published new keys");
}

function signWith(key: TokenKey, boot: BootKeyState, policy: Policy, now: number): Step {
  const ring = [key, ...boot.ring.filter((other) => other !== key)];
  const retiring = retiringOf(ring, boot.progress, policy, now);
  const progress: Progress = { stage: "switched", since: now, request: boot.progress.request, retiring };
  return write({ ...boot, ring, progress }, "Switched to the new keys");
}

function finish({ boot, agentApi }: Observed, now: number): Step {
  const { request = boot.answered, retiring } = boot.progress;
  const pins = agentApi.rotates ? [agentApi.current] : boot.pins;
  const progress: Progress = { stage: "idle", since: now, retiring };
  return write({ ring: boot.ring, pins, progress, answered: request }, "Key rotation is complete");
}
