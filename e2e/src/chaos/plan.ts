import { machineServiceNames, type ServiceName } from "@ingot/stack";
import { Dice, inTurn } from "./dice.ts";

export const serviceFaults = ["kill", "freeze", "cut watches", "stall watches"] as const;
export const restarted = ["nats-server", "etcd", "kube-apiserver"] as const;
export const bmcFaults = ["hangs", "fails", "ignores", "is late", "says on", "says off"] as const;
export const twists = ["race", "deleted mid-install", "disk drops writes"] as const;
export const temptations = ["reboot", "power cut", "coveted", "binding deleted", "reboot asked", "URL stolen"] as const;

export type BmcFault = { kind: (typeof bmcFaults)[number]; afterMs: number; forMs: number };
export type Temptation = (typeof temptations)[number];

export type Fault = { atMs: number; forMs: number } & (
  | { kind: (typeof serviceFaults)[number]; target: ServiceName; replica: number; sparesLeader: boolean }
  | { kind: "restart"; target: (typeof restarted)[number] }
);

/** One release, and the claim that follows it. */
export interface Round {
  waitMs: number;
  twist: (typeof twists)[number] | undefined;
  bmc: BmcFault | undefined;
  /** How long its installer takes between the config and the disk. */
  installMs: number;
  /** The new system restarts as soon as it is up, while caches may not know of it yet. */
  reboots: boolean;
}

/** What one tenant does. There are as many as machines, and each begins and ends with one running claim. */
export type Script =
  | { kind: "turn over"; rounds: Round[] }
  | { kind: "stay"; trials: { waitMs: number; temptation: Temptation }[]; bmc: BmcFault | undefined };

export interface Plan {
  faults: Fault[];
  scripts: Script[];
}

/** With fewer, some twist or temptation would have no machine to happen to. */
export const leastMachines = 12;

/** A storm too short for two to run out has its leader frozen, and the standby killed. */
const leaseMs = 10_000;

function planFaults(dice: Dice, stormMs: number): Fault[] {
  const when = (share: number): number => dice.between(0, stormMs * share);
  const ofServices = machineServiceNames.flatMap((target) =>
    serviceFaults.map((kind) => {
      // These may last until a Lease has run out, so they come early enough to end with the rest.
      const isLong = (kind === "freeze" || kind === "kill") && ["controller", "power-service"].includes(target);
      const forMs = kind === "kill" ? dice.between(0, 1500) : dice.between(stormMs / 15, stormMs / 5);
      const sparesLeader = kind === "kill" && stormMs < 2 * leaseMs;
      return { kind, target, atMs: when(isLong ? 0.5 : 0.85), forMs, replica: dice.between(0, 1), sparesLeader };
    }),
  );
  const restarts = restarted.map(
    (target) => ({ kind: "restart", target, atMs: when(0.7), forMs: dice.between(0, 2000) }) as const,
  );
  return [...ofServices, ...restarts].sort((a, b) => a.atMs - b.atMs);
}

function planTurnovers(dice: Dice, count: number, stormMs: number): Script[] {
  const some = <T>(item: T, share: number): T[] => Array<T>(Math.ceil(count * share)).fill(item);
  const dealt = [...some(twists[0], 0.1), ...some(twists[1], 0.1), ...some(twists[2], 0.03)];
  const twistOf = dice.shuffled(Array.from({ length: count }, (_, at) => dealt[at]));
  const round = (waitMs: number): Round => ({
    waitMs,
    twist: undefined,
    bmc: undefined,
    installMs: dice.between(200, 1000),
    reboots: dice.next() < 0.25,
  });
  return twistOf.map((twist, at) => {
    // The first of each kind begins before the release, so the restart that follows is sure to meet it.
    const isFirst = at < bmcFaults.length;
    const afterMs = isFirst ? 0 : dice.between(0, 10_000);
    const bmc = { kind: inTurn(bmcFaults, at), afterMs, forMs: dice.between(2000, 8000) };
    const first = { ...round((at / count) * stormMs * 0.7), twist, bmc: isFirst || at < count / 2 ? bmc : undefined };
    const later = dice.next() < 0.5 ? [round(dice.between(0, 3000)), round(dice.between(0, 3000))] : [];
    return { kind: "turn over", rounds: [first, ...later] };
  });
}

function planStays(dice: Dice, count: number, stormMs: number): Script[] {
  return Array.from({ length: count }, (_, at) => ({
    kind: "stay",
    trials: [at, at + temptations.length / 2].map((position) => ({
      waitMs: dice.between(0, stormMs * 0.4),
      temptation: inTurn(temptations, position),
    })),
    bmc:
      dice.next() < 0.3
        ? { kind: dice.next() < 0.5 ? "says off" : "hangs", afterMs: dice.between(0, stormMs / 2), forMs: 6000 }
        : undefined,
  }));
}

/** Everything that a seed fixes. Every plan has every kind of fault, twist and temptation. */
export function planOf(seed: number, machines: number, stormMs: number): Plan {
  const dice = new Dice(`plan ${seed}`);
  const turnovers = Math.ceil(machines / 2);
  return {
    faults: planFaults(dice, stormMs),
    scripts: dice.shuffled([
      ...planTurnovers(dice, turnovers, stormMs),
      ...planStays(dice, machines - turnovers, stormMs),
    ]),
  };
}
