import { BmcError, ipmi, managementApi, redfish, withSimulatedFailures, type Bmc } from "@ingot/bmc";
import type { Access } from "@ingot/bmc-access";
import { checkDeadlines } from "@ingot/kube";
import { withoutLogin } from "@ingot/lifecycle";
import { Counter, Histogram } from "prom-client";
import type { Context } from "./context.ts";

export interface Connection {
  bmc: Bmc;
  /** By how many readings one answer must lead the other before it is believed. */
  lead: number;
  /** Since when every reading has said that the power is changing. */
  changingSince?: number;
}

export type Connect = (access: Access) => Connection;

/** Chooses the driver, and counts and times its calls. */
export function connector({ flags, metrics, log }: Context): Connect {
  const rates = {
    explicit: flags.testPowerSimulatedExplicitFailureProb,
    silent: flags.testPowerSimulatedSilentFailureProb,
  };
  const errors = new Counter({
    name: "ingot_bmc_errors_total",
    help: "Calls to BMCs that failed, or that were held back because the last one did.",
    labelNames: ["driver", "reason"],
    registers: [metrics],
  });
  const durations = new Histogram({
    name: "ingot_bmc_call_duration_seconds",
    help: "Time that a successful call to a BMC took, any login included.",
    labelNames: ["driver", "operation"],
    buckets: [0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 10],
    registers: [metrics],
  });

  function measured(bmc: Bmc, access: Access): Bmc {
    const { driver } = access;
    const endpoint = withoutLogin(access.driver === "ipmi" ? access.host : access.endpoint);
    async function measure<T>(operation: string, call: Promise<T>): Promise<T> {
      const finish = durations.startTimer({ driver, operation });
      try {
        const result = await call;
        const ms = Math.round(finish() * 1000);
        log.debug({ endpoint, operation, ms, result: typeof result === "string" ? result : undefined }, "Called a BMC");
        return result;
      } catch (error) {
        if (error instanceof BmcError) {
          if (error.reason !== "Unsupported") errors.inc({ driver, reason: error.reason });
          log.debug({ endpoint, operation, reason: error.reason }, "A call to a BMC failed");
        }
        throw error;
      }
    }
    return {
      power: () => measure("read", bmc.power()),
      setPower: (to) => measure(to, bmc.setPower(to)),
      bootFromNetworkOnce: (mode) => measure("pxe", bmc.bootFromNetworkOnce(mode)),
      shutDown: () => measure("shutdown", bmc.shutDown()),
      setLocator: (on) => measure("locator", bmc.setLocator(on)),
      inspect: () => measure("inspect", bmc.inspect()),
      bootFromMediaOnce: (url) => measure("media", bmc.bootFromMediaOnce(url)),
      ejectMedia: (prefix) => measure("eject", bmc.ejectMedia(prefix)),
      hangUp: bmc.hangUp,
      [Symbol.asyncDispose]: () => bmc[Symbol.asyncDispose](),
    };
  }

  return (access) => {
    if (access.driver !== "management-api") {
      const options = { ...access, beforeSend: checkDeadlines };
      return { bmc: measured(options.driver === "ipmi" ? ipmi(options) : redfish(options), access), lead: 1 };
    }
    const bmc = measured(withSimulatedFailures(managementApi(access), rates), access);
    // A made-up "on" would put a clean server in doubt. With one reading in ten made up, a lead of six
    // is wrong about once in 250,000 times.
    return { bmc, lead: rates.silent > 0 ? 6 : 1 };
  };
}
