import { randomUUID } from "node:crypto";
import { Code, ConnectError } from "@connectrpc/connect";
import { servers, type Hardware, type Server } from "@ingot/api";
import { writeRecords } from "@ingot/fleet";
import * as rules from "@ingot/lifecycle";
import { Step } from "@ingot/proto";
import { legacy } from "@ingot/proto/sidero";
import type { Context } from "../context.ts";
import type { Sighting } from "../hardware.ts";
import { specChanges } from "../inventory.ts";
import { findOrCreate } from "../register.ts";
import { publishWipeStart, refuseIfObserving } from "../wipes.ts";
import { withNamedMachine } from "./machine.ts";
import type { Registration } from "./requests.ts";

type Orders = Partial<Pick<legacy.CreateServerResponse, "wipe" | "insecureWipe" | "setupBmc" | "rebootTimeout">>;

/** As Sidero stores it, so that its classes match. */
function hardwareOf({ system, compute, memory, storage, network }: Registration["hardware"]): Hardware {
  return rules.withoutZeros({
    system: { ...system, uuid: system?.uuid ? system.uuid.toLowerCase() : rules.noUuid },
    compute,
    memory: memory && { ...memory, totalSize: `${Math.floor(memory.totalSize / 1024)} GB` },
    storage: storage && {
      ...storage,
      totalSize: `${Math.floor(storage.totalSize / 2 ** 30)} GB`,
      devices: storage.devices.map(({ type, model, serial, ...rest }) => ({
        ...rest,
        type: legacy.StorageTypeSchema.values.find(({ number }) => number === type)?.name ?? "Unknown",
        productName: model,
        serialNumber: serial,
      })),
    },
    network,
  });
}

function sightingOf({ hardware, hostname }: Registration): Sighting {
  const macs = hardware.network.interfaces.flatMap(({ mac }) => rules.parseMac(mac) ?? []);
  const identity = { uuid: hardware.system?.uuid ?? "", macs };
  return { identity, hostname, hardware: hardwareOf(hardware), found: rules.uninspected };
}

/** The stock agent asks once per boot, so the answer to this call is the only order that it gets. */
function giveOrders(context: Context, name: string, sighting: Sighting): Promise<Orders> {
  const { kube, fleet, flags, timeline } = context;
  return withNamedMachine(context, name, async (machine) => {
    const { server } = machine;
    if (rules.matchMachine(sighting.identity, [server]).kind !== "known") {
      throw new ConnectError("The Servers with this UUID kept changing. Try again.", Code.Aborted);
    }
    if (!rules.isDueInAgent(machine)) return {};

    const options = { run: randomUUID(), quick: flags.insecureWipe, setUpBmc: flags.autoBmcSetup };
    const change = rules.meetStockAgent(machine, options, new Date());
    const { attempt } = change;
    if (attempt) refuseIfObserving(context);
    if (attempt?.stock && (!rules.uuidKey(sighting.identity.uuid) || fleet.twinsOf(server).length > 0)) {
      const detail =
        "The stock agent reports a wipe by UUID alone, and this machine has none of its own. Boot Ingot's agent.";
      timeline.publish({ server: name, step: Step.WIPE_FAILED, detail, warning: true });
      throw new ConnectError(detail, Code.FailedPrecondition);
    }
    await writeRecords(kube, server, change, specChanges(context, server, sighting));
    if (attempt) publishWipeStart(context, name, rules.recordsOf(server).holder?.allocation ?? "", attempt);
    if (!attempt?.stock) return {};

    const { quick, setUpBmc } = attempt.stock;
    return { wipe: true, insecureWipe: quick, setupBmc: setUpBmc, rebootTimeout: flags.serverRebootTimeout / 1000 };
  });
}

export async function createServer(context: Context, registration: Registration, caller: string): Promise<Orders> {
  const sighting = sightingOf(registration);
  const confirm = (found: string): Promise<Server | undefined> => context.kube.get(servers, found);
  const { name } = (await context.turns.toRegister(() => findOrCreate(context, sighting, confirm))).metadata;
  context.timeline.publish({ server: name, step: Step.REGISTERED, detail: "With the stock agent." });
  context.log.info({ server: name, caller }, "A stock agent registered");
  return giveOrders(context, name, sighting);
}
