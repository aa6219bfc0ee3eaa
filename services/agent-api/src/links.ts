import type { Hardware } from "@ingot/api";
import { writeRecords } from "@ingot/fleet";
import { withoutZeros } from "@ingot/lifecycle";
import { announceAcceptance, lateAcceptance } from "./auto-accept.ts";
import type { Context } from "./context.ts";
import { hardwareChanges } from "./inventory.ts";
import type { LinkReport } from "./requests.ts";
import { withMachine, type Session } from "./session.ts";

function withLinks(hardware: Hardware, { links, complete }: LinkReport): Hardware {
  const interfaces = hardware.network?.interfaces?.map(({ speed, lldp, ...nic }) => {
    const { speedMbps = 0, neighbor } = links.find(({ mac }) => mac === nic.mac) ?? {};
    const known = complete ? {} : { speed, lldp };
    return { ...nic, speed: speedMbps || known.speed, lldp: neighbor ?? known.lldp };
  });
  return { ...hardware, network: withoutZeros({ network: { ...hardware.network, interfaces } }).network };
}

/** Stores the speeds and neighbours of a machine's ports, in one write or none. */
export async function reportLinks(context: Context, session: Session, report: LinkReport): Promise<void> {
  await withMachine(context, session, async (machine) => {
    const { server } = machine;
    if (!server.spec.hardware?.network) return;
    const hardware = withLinks(server.spec.hardware, report);
    const changes = hardwareChanges(context, server, hardware);
    const late = lateAcceptance(context, machine, hardware);
    const also = late ? { ...changes, spec: { ...changes.spec, accepted: true } } : changes;
    await writeRecords(context.kube, server, late?.records ?? {}, also);
    if (late) announceAcceptance(context, server, late.by);
  });
}
