import { AsyncLocalStorage } from "node:async_hooks";

const fences = new AsyncLocalStorage<AbortSignal>();

/**
 * Ties every Kubernetes write that `work` leads to, however indirectly, to the signal: once it fires, they fail.
 * A deposed leader thus stops writing without each call having to pass the signal on.
 */
export function fenced<T>(signal: AbortSignal, work: () => T): T {
  return fences.run(signal, work);
}

export function currentFence(): AbortSignal | undefined {
  return fences.getStore();
}

export function anySignal(...signals: (AbortSignal | undefined)[]): AbortSignal {
  return AbortSignal.any(signals.filter((signal) => signal !== undefined));
}
