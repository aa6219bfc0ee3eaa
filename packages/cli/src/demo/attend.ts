import { isPaused } from "@ingot/lifecycle";
import type { View } from "./display.ts";
import type { Operator } from "./operator.ts";
import { type DemoMachine, describeHardware } from "./rack.ts";
import { readyOf } from "./stuck.ts";

const roundMs = 250;

/** Keeps the display current, and presses the buttons that in a real rack a person would have to. */
export function attend(operator: Operator, machines: readonly DemoMachine[], display: View): Disposable {
  const dueForReset = new Set<DemoMachine>();

  function show(machine: DemoMachine): void {
    const { server, registered } = operator.standingOf(machine);
    // With --manual, nobody has told Ingot of a management API.
    const isByHand = machine.bmc === "none" || (machine.bmc === "http" && !server?.spec.managementApi);
    if (isByHand && server?.status?.phase === "Wiping" && !isPaused(server)) dueForReset.add(machine);
    else dueForReset.delete(machine);
    // A Server has no phase for the moment between its registration and the controller's first look.
    if (server && !server.status?.phase) return;
    display.update({
      machine: machine.name,
      hardware: describeHardware(machine),
      server: server?.metadata.name ?? "",
      phase: server?.status?.phase ?? (registered ? "(deleted)" : "(first boot)"),
      power: server?.status?.power ?? "-",
      reason: readyOf(server)?.reason ?? "",
    });
  }

  // Without a BMC, Ingot cannot restart a released machine into the agent. Its Server says so, and waits.
  function restartByHand({ name, simulated }: DemoMachine): void {
    display.remark(`${name} has no BMC and is due to be wiped, so the demo presses its reset button.`);
    simulated.powerCycle();
  }

  machines.forEach(show);
  const following = operator.follow(machines, show);
  const rounds = setInterval(() => {
    for (const machine of dueForReset) if (machine.simulated.state === "running") restartByHand(machine);
  }, roundMs);

  return {
    [Symbol.dispose]() {
      following[Symbol.dispose]();
      clearInterval(rounds);
    },
  };
}
