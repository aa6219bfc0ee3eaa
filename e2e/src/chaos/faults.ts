import type { FaultProxy } from "@ingot/kube/fault-proxy";
import { isRunning } from "@ingot/local-cluster";
import type { ServiceName } from "@ingot/stack";
import type { Dice } from "./dice.ts";
import type { Replica } from "./installation.ts";
import { faults } from "./journal.ts";
import type { Fault } from "./plan.ts";
import { sleep, until } from "./waiting.ts";
import type { World } from "./world.ts";

type ServiceFault = Fault & { target: ServiceName };

export const nameOf = ({ kind, target }: { kind: string; target: string }): string => `${kind}: ${target}`;

/** How a replica's metrics say that it does all its service's work. They steer faults, and never a verdict. */
const inCharge: Partial<Record<ServiceName, RegExp>> = {
  controller: /^ingot_leader\{lease="ingot-controller"\} 1$/m,
  "power-service": /^ingot_power_replicas 1$/m,
};

async function shows({ health }: Replica, series: RegExp): Promise<boolean> {
  const text = fetch(`http://${health}/metrics`, { signal: AbortSignal.timeout(2000) }).then((answer) => answer.text());
  return series.test(await text.catch(() => ""));
}

async function victimOf(
  { installation, signal }: World,
  { target, replica, sparesLeader }: ServiceFault,
): Promise<Replica> {
  const { replicas } = installation.services[target];
  const series = target === "controller" ? inCharge.controller : undefined;
  return until(async () => {
    if (!series) return replicas[replica % replicas.length];
    const leads = await Promise.all(replicas.map((each) => shows(each, series)));
    return replicas[leads.indexOf(!sparesLeader)];
  }, signal);
}

async function kill(world: World, fault: ServiceFault): Promise<void> {
  const { installation, journal, signal } = world;
  const victim = await victimOf(world, fault);
  installation.killed.add(victim);
  await victim.kill();
  journal.happened(faults, nameOf(fault));
  await sleep(fault.forMs, signal);
  await victim.start();
  installation.killed.delete(victim);
}

/** One of two replicas stays frozen until the other has taken over, and so wakes with work that is no longer its own. */
async function freeze(world: World, fault: ServiceFault): Promise<void> {
  const { installation, journal, signal } = world;
  const victim = await victimOf(world, fault);
  const heir = installation.services[fault.target].replicas.find((each) => each !== victim);
  const series = inCharge[fault.target];
  process.kill(victim.pid, "SIGSTOP");
  try {
    journal.happened(faults, nameOf(fault));
    if (heir && series) {
      await until(() => sleep(300, signal).then(() => shows(heir, series)), signal);
      journal.happened(faults, nameOf({ kind: "takeover", target: fault.target }));
    }
    await sleep(fault.forMs, signal);
  } finally {
    process.kill(victim.pid, "SIGCONT");
  }
}

async function breakWatches({ journal, signal }: World, fault: ServiceFault, proxy: FaultProxy): Promise<void> {
  const watches = await until(() => proxy.watches.size > 0 && [...proxy.watches], signal);
  journal.happened(faults, nameOf(fault));
  if (fault.kind === "cut watches") {
    for (const { response } of watches) response.destroy();
    return;
  }
  // Requests still work, so the service acts on an old cache that it has no reason to doubt.
  for (const watch of watches) watch.freeze();
  await sleep(fault.forMs, signal);
  for (const watch of watches) if (proxy.watches.has(watch)) watch.thaw();
}

/** During a storm, the API server carries out one write in twenty without the service ever learning that it did. */
export function loseAnswers({ installation, journal }: World, dice: Dice): void {
  for (const { proxy } of Object.values(installation.services)) {
    proxy.fault = ({ method }, response) => {
      if (!journal.storm || method === "GET" || dice.next() >= 0.05) return false;
      response.once("pipe", () => {
        response.destroy();
        journal.count("lost answers");
      });
      return false;
    };
  }
}

async function restart({ installation: { stack }, journal, signal }: World, fault: Fault): Promise<void> {
  const pid = stack.pids()[fault.target];
  process.kill(pid, "SIGKILL");
  journal.happened(faults, nameOf(fault));
  await until(() => !isRunning(pid), signal);
  await sleep(fault.forMs, signal);
  await stack.restart(fault.target);
}

function inject(world: World, fault: Fault): Promise<void> {
  if (fault.kind === "restart") return restart(world, fault);
  const { proxy } = world.installation.services[fault.target];
  switch (fault.kind) {
    case "kill":
      return kill(world, fault);
    case "freeze":
      return freeze(world, fault);
    case "cut watches":
    case "stall watches":
      return breakWatches(world, fault, proxy);
  }
}

/** Faults that cannot overlap: a dead process cannot be frozen, and an API server does not start without etcd. */
function laneOf(fault: Fault): string {
  if (fault.kind === "restart") return fault.target === "nats-server" ? fault.target : "kubernetes";
  return fault.kind === "kill" || fault.kind === "freeze" ? fault.target : nameOf(fault);
}

/** Injects each fault at its time, or as soon after as it can be. Resolves when the last is over. */
export async function injectAll(world: World, planned: Fault[]): Promise<void> {
  // Once one machine is through, there are others at every step of the way for the faults to meet.
  await until(() => world.journal.countOf("configs").all > 0, world.signal);
  const start = performance.now();
  const lanes = Map.groupBy(planned, laneOf).values();
  await Promise.all(
    lanes.map(async (lane) => {
      for (const fault of lane) {
        await sleep(Math.max(0, start + fault.atMs - performance.now()), world.signal);
        await inject(world, fault);
        if (fault.kind !== "cut watches") world.journal.note(faults, `${nameOf(fault)} is over`);
      }
    }),
  );
}
