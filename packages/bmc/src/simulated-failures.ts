import type { Bmc } from "./bmc.ts";
import { BmcError } from "./error.ts";

/** Probabilities from 0 to 1, drawn for each call. */
export interface FailureRates {
  /** The call fails with an error. */
  explicit: number;
  /** A command succeeds without being sent, and a power reading is made up. */
  silent: number;
}

/** Makes a BMC unreliable on purpose, for testing an installation. */
export function withSimulatedFailures(bmc: Bmc, rates: FailureRates, random: () => number = Math.random): Bmc {
  async function gamble<T>(call: () => Promise<T>, pretend: () => T): Promise<T> {
    const draw = random();
    if (draw < rates.explicit) {
      throw new BmcError("CommandFailed", "Simulated failure. Set the explicit failure probability to 0 to end these.");
    }
    return draw < rates.explicit + rates.silent ? pretend() : await call();
  }
  const nothing = (): void => undefined;

  return {
    power: () =>
      gamble(
        () => bmc.power(),
        () => (Math.floor(Date.now() / 1000) % 2 === 0 ? "on" : "off"),
      ),
    setPower: (to) => gamble(() => bmc.setPower(to), nothing),
    bootFromNetworkOnce: (mode) => gamble(() => bmc.bootFromNetworkOnce(mode), nothing),
    shutDown: () => bmc.shutDown(),
    setLocator: (on) => bmc.setLocator(on),
    inspect: () => bmc.inspect(),
    bootFromMediaOnce: (url) => bmc.bootFromMediaOnce(url),
    ejectMedia: (prefix) => bmc.ejectMedia(prefix),
    [Symbol.asyncDispose]: () => bmc[Symbol.asyncDispose](),
  };
}
