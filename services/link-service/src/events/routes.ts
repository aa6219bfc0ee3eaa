import type { Any } from "@bufbuild/protobuf/wkt";
import { Code, ConnectError, type ConnectRouter } from "@connectrpc/connect";
import { serverBindings } from "@ingot/api";
import { readMachine, writeRecords } from "@ingot/fleet";
import { retryingConflicts } from "@ingot/kube";
import { allocationOf } from "@ingot/lifecycle";
import { Step } from "@ingot/proto";
import { EventSinkService } from "@ingot/proto/sidero";
import { RateLimiter } from "@ingot/service";
import type { Context } from "../context.ts";
import { peerAddress } from "../grpc.ts";
import { isLive, type Bound } from "../nodes.ts";
import type { Subnet } from "../subnet.ts";
import { changesFor } from "./changes.ts";
import { interpret, type Meaning } from "./interpret.ts";

const noAllocation = (): ConnectError =>
  new ConnectError("No allocation has this tunnel address: it has ended, or never began.", Code.NotFound);

const tooMany = (): ConnectError => new ConnectError("Too many events. Try again shortly.", Code.ResourceExhausted);

async function record(
  { kube, timeline }: Context,
  sender: Bound,
  meaning: Meaning,
  signal: AbortSignal,
): Promise<void> {
  const server = sender.server.metadata.name;
  // A cache could credit the last owner's install to the next.
  const machine = await readMachine(kube, server, signal);
  if (!isLive(machine) || machine.binding.metadata.uid !== sender.binding.metadata.uid) throw noAllocation();

  const { records, spec, conditions } = changesFor(machine, meaning);
  // This first: the machine is about to restart, and must then be sent to its disk.
  if (records) {
    await writeRecords(kube, machine.server, records);
    const allocation = allocationOf(machine.binding);
    timeline.publish({ step: Step.INSTALLED, server, allocation, detail: "Talos reported it" });
  }
  if (spec) await kube.swap(serverBindings, machine.binding, { spec });
  if (conditions) await kube.updateStatus(serverBindings, machine.binding, { conditions });
}

function meaningOf(data: Any | undefined, unwanted: Subnet[]): Meaning | undefined {
  try {
    return data && interpret(data, unwanted);
  } catch {
    throw new ConnectError("The event's bytes are not of the type that it names.", Code.InvalidArgument);
  }
}

/** Talos sends one event at a time, and repeats a refused one until it is taken. So a refusal delays and loses nothing. */
export function eventRoutes(context: Context, subnet: Subnet): (router: ConnectRouter) => void {
  const { nodes, flags, log, timeline } = context;
  const unwanted = [subnet, ...flags.negativeAddressFilter];
  const events = new RateLimiter({ perSecond: 20, burst: 1000 });
  const writes = new RateLimiter({ perSecond: 1, burst: 30 });

  async function publish(source: string, data: Any | undefined, signal: AbortSignal): Promise<void> {
    if (!events.allow(source)) throw tooMany();
    const meaning = meaningOf(data, unwanted);
    if (!meaning) return;
    const machine = nodes.at(source);
    if (!machine) {
      if (meaning.conditions ?? meaning.network) throw noAllocation();
      return;
    }

    if (Object.keys(changesFor(machine, meaning)).length > 0) {
      if (!writes.allow(source)) throw tooMany();
      await retryingConflicts(() => record(context, machine, meaning, signal));
    } else if (meaning.network) return;

    const server = machine.server.metadata.name;
    log.info({ server, event: meaning.summary }, "Talos sent an event");
    if (!meaning.timeline) return;
    timeline.publish({
      step: Step.TALOS_EVENT,
      server,
      allocation: allocationOf(machine.binding),
      detail: meaning.summary,
      warning: meaning.timeline === "warning",
    });
  }

  return (router) =>
    router.service(EventSinkService, {
      publish: ({ data }, { values, signal }) => publish(values.get(peerAddress), data, signal).then(() => ({})),
    });
}
