import { subnets } from "@ingot/api";
import { condition, type Controller, setConditions } from "@ingot/kube";
import { type Layout, sizeOf } from "@ingot/subnet";
import { Gauge, type Registry } from "prom-client";
import type { Context } from "../context.ts";

/** A rack that boots at once takes many addresses, and costs one write. */
const gatherMs = 3000;

function purposeOf({ spec, staticPools }: Layout): string {
  const dhcp = spec.dhcp ? "boot-service is its DHCP server" : "DHCP is left to the site";
  return `The Subnet is in use: ${dhcp}, and ${sizeOf(staticPools)} addresses are for claims.`;
}

export function subnetController({ kube, networks, ledger, controller }: Context): Controller {
  async function reconcile(name: string): Promise<void> {
    const subnet = networks.subnets.get(name);
    if (!subnet) return;
    const layout = networks.plan.inUse.get(name);
    const [fault = "", ...more] = networks.plan.faults.get(name) ?? [];
    const others = more.length > 0 ? ` It has ${more.length} more ${more.length === 1 ? "mistake" : "mistakes"}.` : "";
    const ready = layout
      ? condition("Ready", true, "InUse", purposeOf(layout))
      : condition("Ready", false, "Invalid", `No service uses the Subnet. ${fault}${others}`);
    const observedGeneration = subnet.metadata.generation;
    await kube.updateStatus(subnets, subnet, {
      ...(layout ? ledger.counts(layout) : { leased: undefined, claimed: undefined, free: undefined }),
      conditions: setConditions(subnet.status?.conditions, [{ ...ready, observedGeneration }]),
      observedGeneration,
    });
  }

  const statuses = controller({ name: "subnets", reconcile });
  ledger.onChange((address) => {
    const layout = networks.plan.at(address);
    if (layout) statuses.enqueue(layout.name, gatherMs);
  });
  networks.subnets.onChange((now, before) => {
    const isSame =
      now?.metadata.uid === before?.metadata.uid && now?.metadata.generation === before?.metadata.generation;
    // One Subnet's change can put another into use, or out of it.
    const touched = now && isSame ? [now] : networks.subnets.values();
    for (const { metadata } of touched) statuses.enqueue(metadata.name, isSame ? gatherMs : 0);
  });
  return statuses;
}

export function subnetMetrics({ networks, ledger }: Context, registry: Registry): void {
  new Gauge({
    name: "ingot_subnet_addresses",
    help: "Addresses of each Subnet's pools that are leased, claimed or free.",
    labelNames: ["subnet", "state"],
    registers: [registry],
    collect() {
      this.reset();
      for (const layout of networks.addresses.stale ? [] : networks.plan.inUse.values()) {
        for (const [state, count] of Object.entries(ledger.counts(layout)))
          this.set({ subnet: layout.name, state }, count);
      }
    },
  });
}
