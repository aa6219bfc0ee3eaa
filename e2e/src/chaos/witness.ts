import { follow } from "@ingot/simulator";
import type { Claim } from "./claims.ts";
import type { Rig } from "./hall.ts";
import { replay } from "./replay.ts";
import { sleep, until } from "./waiting.ts";
import type { World } from "./world.ts";

/** In the middle of the data disk, where nothing but a whole wipe reaches. */
const data = { offset: 64 * 1024, length: 32 };

/**
 * How long a restart may be on its way, through retransmissions and a late BMC. Nothing can call it back, and a real
 * install is far longer, so a simulated one does not overtake it either.
 */
const inFlightMs = 10_000;

/** Tells the judge of each act of a machine as it happens, and plays the systems that claims install. */
export function witness(world: World, rig: Rig): void {
  const { claims, judge, journal, signal, spawn } = world;
  const { name, machine } = rig;
  const tenant = (): Claim | undefined => claims.all.get(judge.tenantOf(name)?.name ?? "");
  let isUsed = true;
  let installerHeld = Promise.resolve();

  follow(machine.consoleLog, (line) => journal.note(name, `  ${line}`));

  follow(machine.powerLog, ({ action, by }) => {
    journal.note(name, `${action} by ${by}`);
    if (by === "bmc") rig.restartSentAt = undefined;
    if ((action === "off" || action === "cycle") && by !== "button") judge.switchedOff(name);
  });

  for (const disk of machine.disks) {
    disk.onWrite = () => {
      const by = machine.state === "installing" ? "installer" : "agent";
      if (by === "agent" && isUsed) journal.happened(name, "wipes");
      isUsed = by === "installer";
      judge.written(name, by);
    };
  }

  follow(machine.bootLog, ({ what }) => {
    journal.note(name, `boots its ${what}`);
    const claim = tenant();
    // Now that the machine has a new claim, the last one's URL names a Server whose config is open.
    if (what === "installer" && claim?.deleted) spawn(replay(world, rig, claim, { marks: true }));
    if (what !== "disk" || !claim) return;
    judge.installed(name);
    if (!claim.hasRun) spawn(writeData(claim));
  });

  async function writeData(claim: Claim): Promise<void> {
    await machine.disks[1]?.write(claim.name, data.offset);
    claim.hasRun = true;
    journal.count("installs");
  }

  follow(machine.configs, (config) => {
    const isNew = judge.fetched(name, config) !== undefined;
    const claim = tenant();
    journal.note(name, `fetched the config of ${claim?.name ?? "nobody"}`);
    if (!claim || !isNew) return;
    journal.count("configs");
    claim.commandLine = machine.bootLog.at(-1)?.commandLine;
    machine.quirks.installerPausesBefore = "write";
    spawn((installerHeld = lookAtDisks(claim)));
  });

  async function lookAtDisks(claim: Claim): Promise<void> {
    judge.handedOver(name, claim, await Promise.all(machine.disks.map((disk) => disk.read())));
    await sleep(claim.installMs, signal);
    await until(() => performance.now() - (rig.restartSentAt ?? -Infinity) > inFlightMs, signal);
    if (tenant() === claim) machine.quirks.installerPausesBefore = "nothing";
  }

  machine.quirks.talosChecksConfig = () => installerHeld;
  // It restarts at once, so it may reach a boot-service that has yet to hear of the install.
  machine.quirks.installerMayReboot = () => {
    journal.note(name, "has finished its install");
    judge.installed(name);
    return Promise.resolve(true);
  };
}

/** Reads back the system and the data of the machine's claim. */
export async function audit({ judge }: World, { name, machine }: Rig): Promise<void> {
  const claim = judge.tenantOf(name);
  const system = await machine.disks[0]?.installedSystem();
  const written = await machine.disks[1]?.read(data.offset, data.length);
  if (claim) judge.audit(name, claim, [system?.config ?? "", written?.toString() ?? ""]);
}
