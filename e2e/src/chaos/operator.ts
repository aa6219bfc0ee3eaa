import { annotations, servers } from "@ingot/api";
import { findCondition } from "@ingot/kube";
import { insist } from "./claims.ts";
import type { Rig } from "./hall.ts";
import { until } from "./waiting.ts";
import type { World } from "./world.ts";

export async function accept({ installation, signal }: World, { machine, server }: Rig): Promise<void> {
  machine.powerOn();
  await until(() => machine.consoleLog.some((line) => line.includes("not accepted")), signal);
  await insist(() => installation.stack.kube.patch(servers, server, { spec: { accepted: true } }), signal);
}

/**
 * Does what the Server's status asks of a person, but only for the two faults after which Ingot stops by design, and
 * only on a machine that had that fault. Any other machine that Ingot holds or quarantines fails the run.
 */
export async function attend({ installation, journal, signal }: World, rig: Rig): Promise<void> {
  const { kube } = installation.stack;
  const { name, server, machine, needs } = rig;
  const { status } = (await insist(() => kube.get(servers, server), signal)) ?? {};

  if (needs.has("a new disk") && status?.phase === "Quarantined" && status.wipeCode) {
    for (const disk of machine.disks) disk.quirks.dropsWrites = false;
    needs.delete("a new disk");
    const metadata = { annotations: { [annotations.wipe]: status.wipeCode } };
    await insist(() => kube.patch(servers, server, { metadata }), signal);
    journal.happened(name, "disks mended");
  }
  const isDoubted = findCondition(status?.conditions, "Ready")?.reason === "PoweredOnUnasked";
  if (needs.has("a look") && isDoubted && machine.state === "off") {
    machine.powerOn();
    journal.happened(name, "doubted servers started");
  }
}
