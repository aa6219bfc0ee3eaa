import { isPaused, macsOf } from "@ingot/lifecycle";
import type { Display } from "./display.ts";
import type { Operator } from "./operator.ts";
import { type DemoMachine, describeHardware } from "./rack.ts";
import { readyOf } from "./tour.ts";

const roundMs = 250;

/** Keeps the display current, and presses the buttons that in a real rack a person would have to. */
export function attend(operator: Operator, machines: readonly DemoMachine[], display: Display): Disposable {
  const byMac = new Map(machines.flatMap((machine) => machine.simulated.macs.map((mac) => [mac, machine] as const)));
  let attending = true;

  function show(machine: DemoMachine): void {
    const { server, registered } = operator.standingOf(machine);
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
    display.say(`${name} has no BMC and is due to be wiped, so the demo presses its reset button.`);
    simulated.powerCycle();
  }

  for (const machine of machines) {
    show(machine);
    if (!operator.standingOf(machine).server) machine.simulated.powerOn();
  }
  operator.onServerChange((server) => {
    const [machine] = macsOf(server).flatMap((mac) => byMac.get(mac) ?? []);
    if (machine && attending) show(machine);
  });
  const rounds = setInterval(() => {
    for (const machine of machines.filter(({ bmc, simulated }) => bmc === "none" && simulated.state === "running")) {
      const { server } = operator.standingOf(machine);
      if (server?.status?.phase === "Wiping" && !isPaused(server)) restartByHand(machine);
    }
  }, roundMs);

  return {
    [Symbol.dispose]() {
      attending = false;
      clearInterval(rounds);
    },
  };
}
