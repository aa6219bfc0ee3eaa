import { setTimeout as sleep } from "node:timers/promises";
import { ApiError, type Client, configMaps } from "@ingot/kube";
import { eventually } from "@ingot/local-cluster";

const namespaces = ["default", "kube-system"];

interface Tally {
  acknowledged: number;
  refused: number;
  /** Acknowledged, and not there. */
  lost: string[];
  longestGapMs: number;
}

export interface SteadyWriter extends AsyncDisposable {
  /** Waits for some more writes to go through, stops, and looks for every one that was acknowledged. */
  finish(): Promise<Tally>;
}

/** Creates ConfigMaps in a tenant without a break. `connect` is asked again after each failure, for a new kubeconfig. */
export async function writeSteadily(connect: () => Promise<Client>, pauseMs = 20): Promise<SteadyWriter> {
  const series = Date.now().toString(36);
  const written = new Map<string, string>();
  const stopping = new AbortController();
  let [client, refused, longestGapMs, lastAt] = [await connect(), 0, 0, performance.now()];

  async function write(): Promise<void> {
    for (let at = 0; !stopping.signal.aborted; at++) {
      const metadata = { namespace: namespaces[at % 2], name: `${series}-${at}`, labels: { series } };
      try {
        written.set(
          metadata.name,
          (await client.create(configMaps, { metadata }, { signal: AbortSignal.timeout(5000) })).metadata.uid,
        );
        longestGapMs = Math.max(longestGapMs, performance.now() - lastAt);
        lastAt = performance.now();
        await sleep(pauseMs);
      } catch (error) {
        refused++;
        await sleep(100);
        if (error instanceof ApiError && error.code === 500) continue;
        await client.close();
        client = await connect();
      }
    }
  }
  const writing = write();
  const stop = async (): Promise<void> => {
    stopping.abort();
    await writing;
  };
  const passes = (count: number): Promise<void> =>
    eventually(() => {
      if (written.size < count) throw new Error(`Writes do not go through: ${refused} have been refused.`);
    });

  await passes(5);
  return {
    async finish() {
      await passes(written.size + 5);
      await stop();
      const found = new Set(
        (await client.list(configMaps, { labelSelector: `series=${series}` })).map(({ metadata }) => metadata.uid),
      );
      const lost = [...written].filter(([, uid]) => !found.has(uid)).map(([name]) => name);
      return { acknowledged: written.size, refused, lost, longestGapMs: Math.round(longestGapMs) };
    },
    [Symbol.asyncDispose]: stop,
  };
}
