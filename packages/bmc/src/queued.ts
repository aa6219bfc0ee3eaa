import type { Bmc } from "./bmc.ts";
import { BmcError, closedError, type BmcErrorReason } from "./error.ts";

const second = 1000;
const minute = 60 * second;

/** How long to leave a BMC alone after `failures` calls in a row have failed, the last for `reason`. */
export function restAfter(reason: BmcErrorReason, failures: number): number {
  switch (reason) {
    // BMCs lock an account after a few bad logins within some minutes.
    case "CredentialsRejected":
    case "InsufficientPrivilege":
      return Math.min(5 * minute * 2 ** (failures - 1), 60 * minute);
    case "Unreachable":
    case "Busy":
    case "NoCipherSuite":
    case "CertificateRejected":
    case "SystemNotFound":
      return failures < 3 ? 0 : Math.min(second * 2 ** (failures - 3), 30 * second);
    default:
      return 0;
  }
}

/**
 * Gives a driver its own queue and back-off, because BMCs hang under a run of commands.
 * Nothing is shared between BMCs, so a dead one delays no other.
 */
export function queued(driver: Bmc, now: () => number = () => performance.now()): Bmc {
  let tail: Promise<unknown> = Promise.resolve();
  let trouble: { error: BmcError; failures: number; until: number } | undefined;
  let closed = false;

  async function attempt<T>(call: () => Promise<T>): Promise<T> {
    if (closed) throw closedError();
    if (trouble && now() < trouble.until) {
      throw new BmcError(trouble.error.reason, trouble.error.message, trouble.until - now());
    }
    try {
      const result = await call();
      trouble = undefined;
      return result;
    } catch (error) {
      if (!(error instanceof BmcError)) throw error;
      const failures = trouble?.error.reason === error.reason ? trouble.failures + 1 : 1;
      const rest = restAfter(error.reason, failures);
      trouble = { error, failures, until: now() + rest };
      throw new BmcError(error.reason, error.message, rest);
    }
  }

  function enqueue<T>(call: () => Promise<T>): Promise<T> {
    const result = tail.then(() => attempt(call));
    tail = result.catch(() => undefined);
    return result;
  }

  return {
    power: () => enqueue(() => driver.power()),
    setPower: (to) => enqueue(() => driver.setPower(to)),
    bootFromNetworkOnce: (mode) => enqueue(() => driver.bootFromNetworkOnce(mode)),
    shutDown: () => enqueue(() => driver.shutDown()),
    setLocator: (on) => enqueue(() => driver.setLocator(on)),
    inspect: () => enqueue(() => driver.inspect()),
    bootFromMediaOnce: (url) => enqueue(() => driver.bootFromMediaOnce(url)),
    ejectMedia: (prefix) => enqueue(() => driver.ejectMedia(prefix)),
    hangUp: driver.hangUp,
    async [Symbol.asyncDispose]() {
      closed = true;
      await driver[Symbol.asyncDispose]();
      await tail;
    },
  };
}
