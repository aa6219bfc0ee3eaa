import type { WatchOrdersResponse } from "@ingot/proto";
import type { Agent } from "./agent.ts";
import { attest } from "./attestation/prove.ts";
import { handOver } from "./hand-over.ts";
import { carryOutInstall } from "./install/install-order.ts";
import { takeInventory } from "./inventory.ts";
import { messageOf } from "./text.ts";
import { carryOutWipe } from "./wipe-order.ts";

type Order = WatchOrdersResponse["order"];

/** Carries out the standing order, one at a time. A new order stops the one before and waits for it to let go. */
export async function followOrders(agent: Agent, signal: AbortSignal): Promise<never> {
  const finished = new Set<string>();
  let standing: { key: string; replaced: AbortController } | undefined;
  let work = Promise.resolve();

  function onOrder(order: Order): void {
    // An attempt keeps the method of its plan, so another in the order is no reason to start over.
    const key = JSON.stringify(order.case === "wipe" && order.value.planned ? { ...order.value, method: 0 } : order);
    if (key === standing?.key) return;
    standing?.replaced.abort();
    const current = (standing = { key, replaced: new AbortController() });
    const stands = AbortSignal.any([signal, current.replaced.signal]);

    // Not queued, so that a Reboot holds even if another order follows at once.
    if (order.case === "reboot") agent.reboot(order.value.reason);
    work = work.then(async () => {
      try {
        stands.throwIfAborted();
        await carryOut(agent, order, finished, stands);
      } catch (error) {
        if (stands.aborted) return;
        agent.log(`Stopped work on the order: ${messageOf(error)}`);
        // The stream repeats the standing order, and the next repeat is then taken as new.
        standing = undefined;
      }
    });
  }

  try {
    return await agent.session.watchOrders(onOrder);
  } finally {
    standing?.replaced.abort();
    await work;
  }
}

async function carryOut(agent: Agent, order: Order, finished: Set<string>, signal: AbortSignal): Promise<void> {
  /** An order can come back after another. `work` says whether it got to the end, and so need not be done again. */
  async function once(key: string, work: () => Promise<boolean>): Promise<void> {
    if (finished.has(key)) agent.log("Waiting: the order has been carried out already");
    else if (await work()) finished.add(key);
  }

  switch (order.case) {
    case "inspect":
      await once(`inspect ${order.value.id}`, () => inspect(agent, order.value.id, signal).then(() => true));
      return;
    case "wipe": {
      // A clean machine is switched off, which a quick wipe would bring about before any switch has spoken.
      await agent.links.settle(signal);
      const { orderId, failures } = order.value;
      await once(
        `wipe ${orderId} ${failures}`,
        async () => (await carryOutWipe(agent, order.value, signal)) === "reported",
      );
      return;
    }
    case "confirm": {
      const request = { allocation: order.value.allocation, agentId: agent.session.agentId };
      await agent.session.call((client, options) => client.confirmPresence(request, options), signal);
      return;
    }
    case "install":
      // Not once only: the hints may be changed, and changed back.
      await carryOutInstall(agent, order.value, signal);
      return;
    case "handOver":
      await handOver(agent, order.value, signal);
      return;
    case "prove":
      await attest(agent, order.value, signal);
      return;
    case "wait":
      agent.log(`Waiting: ${order.value.reason}`);
      return;
    default:
      agent.log("Waiting: the order is of a kind that this agent does not know");
  }
}

async function inspect(agent: Agent, inspectionId: string, signal: AbortSignal): Promise<void> {
  const { inventory } = await takeInventory(agent, signal);
  await agent.session.call((client, options) => client.refreshInventory({ inventory, inspectionId }, options), signal);
  agent.log("Looked at the disks again");
}
