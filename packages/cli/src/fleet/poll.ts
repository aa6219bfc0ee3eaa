import { setTimeout as sleep } from "node:timers/promises";
import type { Kind, KubeObject } from "@ingot/api";
import { ApiError, type Client } from "@ingot/kube";

const isOutage = (error: unknown): boolean =>
  error instanceof ApiError && (error.code === 0 || error.code === 429 || error.code >= 500);

/**
 * The object as it is, at least once and then until `deadline`, by `performance.now()`. Undefined when it is gone, or a
 * namesake has its place. It needs only the right to get, and outlasts a restart of the API server.
 */
export async function* poll<T extends KubeObject>(
  kube: Client,
  kind: Kind<T>,
  seen: T,
  deadline: number,
): AsyncGenerator<T | undefined> {
  for (let pauseMs = 50; ; pauseMs = Math.min(pauseMs * 1.5, 500)) {
    const isLast = performance.now() >= deadline;
    try {
      const now = await kube.get(kind, seen);
      yield now?.metadata.uid === seen.metadata.uid ? now : undefined;
    } catch (error) {
      if (isLast || !isOutage(error)) throw error;
    }
    if (isLast) return;
    await sleep(pauseMs);
  }
}
