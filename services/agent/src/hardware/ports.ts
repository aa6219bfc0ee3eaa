import { networkInterfaces } from "node:os";
import type { Host, HostInterface } from "@ingot/agent-core";
import { clearPort } from "../boot/link.ts";
import { listInterfaces } from "./interfaces.ts";
import { PacketSocket } from "./packet-socket.ts";
import { attribute } from "./sysfs.ts";

const IFF_NOARP = 0x80;

/** Whether a port is up only to listen. The kernel remembers that for the agent's next run. */
const isListening = (name: string): boolean => (Number(attribute("/sys/class/net", name, "flags")) & IFF_NOARP) !== 0;

/** Listens on every port. Call it once the boot interface is up: a port that is down by then is taken to be unused. */
export function listenOnPorts(log: Host["log"]): Pick<Host, "interfaces" | "lldpFrames"> {
  const socket = new PacketSocket();
  const firmware = new Map<number, Promise<string>>();

  async function meet({ index, name, flags, usb }: HostInterface): Promise<string> {
    try {
      socket.join(index);
      // A USB port may be the BMC's link to its host, which is no business of an unaccepted machine's agent.
      if (!flags.includes("up") && !usb) await clearPort(name);
    } catch (error) {
      log(`Warning: not listening for a switch on ${name}: ${(error as Error).message}`);
    }
    return socket.firmwareOf(name);
  }

  async function describe(nic: HostInterface): Promise<HostInterface> {
    const met = firmware.get(nic.index) ?? meet(nic);
    firmware.set(nic.index, met);
    const firmwareVersion = await met;
    // Classes may match on the flags, which listening must not change.
    return { ...nic, firmwareVersion, flags: nic.flags.filter((flag) => flag !== "up" || !isListening(nic.name)) };
  }

  return {
    interfaces: () => Promise.all(listInterfaces("/sys", networkInterfaces()).map(describe)),
    lldpFrames: () => Promise.resolve(socket.frames()),
  };
}
