import { lookup } from "node:dns/promises";
import { networkInterfaces } from "node:os";
import type { Part, Service } from "@ingot/service";
import { Gauge } from "prom-client";

const intervalMs = 10_000;

async function isLocal(host: string): Promise<boolean> {
  const own = Object.values(networkInterfaces()).flatMap((addresses = []) => addresses.map(({ address }) => address));
  const resolved = await lookup(host, { all: true }).catch(() => []);
  return resolved.some(({ address }) => own.includes(address));
}

/**
 * Says when machines are sent to an address that this host does not have. It does not touch readiness, because a
 * floating address comes only to a replica that is ready.
 */
export function endpointCheck({ flags, log, metrics }: Service<{ apiEndpoint: string }>): Part {
  const help = "Whether this host has the address that machines are sent to.";
  const gauge = new Gauge({ name: "ingot_boot_endpoint_local", help, registers: [metrics] });
  let wasLocal = true;
  let timer: NodeJS.Timeout | undefined;

  async function check(): Promise<void> {
    const local = await isLocal(flags.apiEndpoint);
    gauge.set(Number(local));
    if (wasLocal && !local) {
      log.warn(
        `Machines are sent to ${flags.apiEndpoint}, which is not an address of this host. ` +
          "Unless another replica has it, run boot-service on the node that does.",
      );
    }
    wasLocal = local;
  }

  return {
    name: "the check of the endpoint",
    async start() {
      await check();
      timer = setInterval(() => void check(), intervalMs);
    },
    stop: () => clearInterval(timer),
  };
}
