import type { Ask } from "@ingot/dhcp";
import { Step } from "@ingot/proto";
import { RateLimiter } from "@ingot/service";
import type { Context } from "../context.ts";
import type { Lessee } from "./leases.ts";

interface LeaseReports {
  answered(lessee: Lessee, ask: Ask, lease?: { address: string; seconds: number }): void;
  refused(client: Pick<Lessee, "mac" | "server">, address: string, why: string): void;
  ignored(lessee: Lessee, reason: string): void;
}

/** The silences that leave a machine without an address, and that someone must act on. */
function lackOf({ layout, mac }: Lessee, reason: string): string | undefined {
  switch (reason) {
    case "pool-full":
      return (
        `Subnet ${layout.name} has no free address. Widen spec.dhcp.pools, ` +
        "or delete the SubnetAddresses of machines that are gone."
      );
    case "reservation-taken":
      return (
        `Another machine may still have the reserved address ${layout.reservations.get(mac)?.address ?? ""}. ` +
        "It is refused at its next renewal. If it is gone, delete the SubnetAddress of that name."
      );
    case "api-server-down":
      return `Subnet ${layout.name} binds no address while boot-service cannot write to the API server.`;
    default:
      return undefined;
  }
}

/** What the DHCP server did, for metrics, the log and the timeline. */
export function leaseReports({ metrics, log, publish }: Context): LeaseReports {
  const warnings = new RateLimiter({ perSecond: 0.1, burst: 5 });
  return {
    answered({ mac, server, layout }, { kind, address }, lease) {
      metrics.dhcpServed.inc({ subnet: layout.name, message: kind });
      // An alert sees the first increase only of a series that was there before.
      metrics.dhcpUnserved.inc({ subnet: layout.name, reason: "pool-full" }, 0);
      log.debug({ mac, subnet: layout.name, message: kind, address, ...lease }, "Served a DHCP message");
      if (lease && (kind === "select" || kind === "reboot")) {
        const detail = `${address} of Subnet ${layout.name}, for ${lease.seconds} s`;
        publish({ step: Step.ADDRESS_LEASED, mac, server, detail });
      } else if (kind === "decline") {
        const detail = `The machine found ${address} in use. Find what else has it, or take it out of Subnet ${layout.name}.`;
        if (warnings.allow(kind)) log.warn({ mac, server }, detail);
        publish({ step: Step.ADDRESS_DECLINED, mac, server, detail, warning: true });
      }
    },
    refused({ mac, server }, address, why) {
      metrics.dhcpNaks.inc();
      log.debug({ mac, address, why }, "Refused an address");
      publish({ step: Step.ADDRESS_REFUSED, mac, server, detail: `${address}: ${why}` });
    },
    ignored(lessee, reason) {
      const { mac, server, layout } = lessee;
      metrics.drops.inc({ protocol: "dhcp", reason });
      log.debug({ mac, subnet: layout.name, reason }, "Ignored a DHCP message");
      const detail = lackOf(lessee, reason);
      if (!detail) return;
      metrics.dhcpUnserved.inc({ subnet: layout.name, reason });
      if (warnings.allow(`${layout.name} ${reason}`)) log.warn({ mac, server }, detail);
      publish({ step: Step.ADDRESS_REFUSED, mac, server, detail, warning: true });
    },
  };
}
