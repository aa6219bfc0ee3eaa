import { Code, ConnectError } from "@connectrpc/connect";
import { writeRecords } from "@ingot/fleet";
import * as rules from "@ingot/lifecycle";
import { Step } from "@ingot/proto";
import ipaddr from "ipaddr.js";
import type { Context } from "../context.ts";
import { storeInterfaces } from "../inventory.ts";
import { limits } from "../requests.ts";
import { unlessRefused } from "../wipes.ts";
import { withMachineOf } from "./machine.ts";

export async function heartbeat(context: Context, uuid: string): Promise<void> {
  await withMachineOf(context, uuid, (machine) => {
    const { ref } = unlessRefused(rules.stockAttempt(machine));
    // It beats only three times per time-out, so one that comes a little early must not be left out.
    const { change } = unlessRefused(rules.heartbeat(machine, ref, context.flags.serverRebootTimeout / 2, new Date()));
    return writeRecords(context.kube, machine.server, change);
  });
}

export function markWiped(context: Context, uuid: string): Promise<void> {
  const { kube, log, timeline } = context;
  return withMachineOf(context, uuid, async (machine) => {
    const { change, failure } = unlessRefused(rules.reportStockWipe(machine, new Date()));
    await writeRecords(kube, machine.server, change);

    const server = machine.server.metadata.name;
    const allocation = rules.recordsOf(machine.server).holder?.allocation;
    if (failure !== undefined) {
      timeline.publish({ server, allocation, step: Step.WIPE_FAILED, detail: failure, warning: true });
      log.warn({ server, failure }, "A wipe failed");
      throw new ConnectError(`The wipe does not count: ${failure}.`, Code.FailedPrecondition);
    }
    if (!change.clean) return;
    timeline.publish({ server, allocation, step: Step.WIPED, detail: "By the stock agent, which reads nothing back." });
    log.info({ server, cause: change.clean.cause }, "The stock agent says that the disks are clean");
  });
}

const ipOf = (cidr: string): string => cidr.replace(/\/\d+$/, "");
const isLinkLocal = (cidr: string): boolean =>
  ipaddr.isValid(ipOf(cidr)) && ipaddr.parse(ipOf(cidr)).range() === "linkLocal";

/** The controller derives status.addresses from the interfaces, so the list is fitted to those. */
export function reconcileAddresses(context: Context, uuid: string, ips: string[]): Promise<void> {
  return withMachineOf(context, uuid, async (machine) => {
    if (!rules.isDueInAgent(machine)) {
      throw new ConnectError(
        "This Server is in use or holds data, so no agent speaks for it.",
        Code.FailedPrecondition,
      );
    }
    const stored = machine.server.spec.hardware?.network?.interfaces ?? [];
    if (ips.length === 0) return;

    const kept = stored.map(({ addresses = [] }) =>
      addresses.filter((cidr) => ips.includes(ipOf(cidr)) || isLinkLocal(cidr)),
    );
    const added = [...new Set(ips)]
      .filter((ip) => !kept.flat().some((cidr) => ipOf(cidr) === ip))
      .map((ip) => `${ip}/${ip.includes(":") ? 128 : 32}`);
    // The call names no interface. The one that had an address is the one that the agent ran DHCP on.
    const inUse = stored.findIndex(({ addresses = [] }) => !addresses.every(isLinkLocal));
    kept[Math.max(inUse, 0)]?.unshift(...added);
    const interfaces = stored.map((nic, index) => {
      const addresses = kept[index]?.slice(0, limits.addresses) ?? [];
      return { ...nic, addresses: addresses.length > 0 ? addresses : undefined };
    });
    await storeInterfaces(context, machine.server, interfaces);
  });
}
