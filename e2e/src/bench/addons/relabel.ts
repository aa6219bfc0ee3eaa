import { addonCompliances, addons, clusterAddons } from "@ingot/api";
import { findCondition } from "@ingot/kube";
import { eventually, startKubernetes } from "@ingot/local-cluster";
import { Estate, namespace } from "../../addons/estate.ts";
import { celAgainst, configMap, openApi } from "../../addons/objects.ts";
import { peakMiB, timed } from "../../measure/usage.ts";
import { progress } from "../benchmark.ts";
import { byWriters } from "../fleet/stages.ts";

/** For one relabelling. */
export interface Cost {
  ms: number;
  cpuMs: number;
  requests: number;
}

export interface Sizes {
  clusters: number;
  policies: number;
  relabels: number;
  repeats: number;
}

const setUpMs = 20 * 60_000;

/** No two are the same, so each is run. */
function policyAt(at: number): ["lua" | "openAPI" | "cel", string] {
  const colour = `shade-${at}`;
  if (at % 3 === 0) return ["cel", celAgainst(colour)];
  const schema = { properties: { data: { properties: { colour: { not: { enum: [colour] } } } } } };
  if (at % 3 === 1) return ["openAPI", openApi({ "/api/v1/namespaces/{namespace}/configmaps": schema })];
  const search = `for _, r in ipairs(resources) do if r.data and r.data.colour == "${colour}" then return {} end end`;
  return ["lua", `function evaluate() ${search} return { valid = true } end`];
}

function settlesAt({ kube }: Estate, name: string, clusters: number): Promise<void> {
  const look = async (): Promise<void> => {
    const { status } = (await kube.get(addons, { namespace, name })) ?? {};
    if (status?.readyClusters !== clusters || status.selectedClusters !== clusters)
      throw new Error(JSON.stringify(status));
  };
  return eventually(look, { timeout: setUpMs });
}

async function requestsOf({ site }: Estate): Promise<number> {
  const text = await (await fetch(`http://${site.stack.services["addon-service"].health}/metrics`)).text();
  return [...text.matchAll(/^ingot_kube_requests_total\{.* (\d+)$/gm)].reduce(
    (sum, [, count]) => sum + Number(count),
    0,
  );
}

/** Every cluster has one add-on and nine tenths of the policies. The label `edge` brings another, and the rest. */
export async function costsOfRelabelling({
  clusters,
  policies,
  relabels,
  repeats,
}: Sizes): Promise<{ costs: Cost[]; peakMiB: number }> {
  await using crowd = await startKubernetes({ large: true });
  await using estate = await Estate.open({ large: true, audit: false });
  progress(`Setting up ${clusters} clusters`);
  await estate.cluster("measured", { labels: { fleet: "yes" } });
  await byWriters(Array(clusters - 1).keys(), (at) =>
    estate.cluster(`other-${at}`, { on: crowd, labels: { fleet: "yes", ...(at % 2 === 0 && { edge: "yes" }) } }),
  );
  await byWriters(Array(policies).keys(), (at) =>
    estate.policy(`rule-${at}`, ...policyAt(at), { clusterSelector: at % 10 === 0 ? "edge" : "fleet" }),
  );
  const atEdge = Math.floor(clusters / 2);
  for (const [name, count] of Object.entries({ fleet: clusters, edge: atEdge })) {
    await estate.source(name, [configMap("one"), configMap("two"), configMap("three")]);
    await estate.addon(name, { clusterSelector: name });
    await settlesAt(estate, name, count);
  }

  const placements = estate.kube.cache(clusterAddons);
  let onSettled: (isReady: boolean) => void = () => undefined;
  placements.onChange((now, before) => {
    const { addonRef, clusterRef } = (now ?? before)?.spec ?? {};
    if (addonRef?.name !== "edge" || clusterRef?.name !== "measured") return;
    if (!now || findCondition(now.status?.conditions, "Ready")?.status === "True") onSettled(now !== undefined);
  });
  await placements.start();

  /** Gives the time until the add-on is there or gone, and returns once the summaries say so too. */
  async function relabel(on: boolean): Promise<number> {
    const { promise, resolve } = Promise.withResolvers<undefined>();
    onSettled = (isReady) => (isReady === on ? resolve(undefined) : undefined);
    const { seconds } = await timed({}, () =>
      Promise.all([promise, estate.relabel("measured", { edge: on ? "yes" : null })]),
    );
    const expected = atEdge + Number(on);
    await settlesAt(estate, "edge", expected);
    await estate.sums(addonCompliances, "rule-0", "Ready", (status) => {
      if (status?.selectedClusters !== expected) throw new Error(JSON.stringify(status));
    });
    return seconds;
  }

  const service = estate.site.stack.services["addon-service"].pid;
  const costs: Cost[] = [];
  for (let round = 0; round <= repeats; round++) {
    const before = await requestsOf(estate);
    let seconds = 0;
    const { cpuSeconds } = await timed({ service }, async () => {
      for (let each = 0; each < relabels; each++) seconds += (await relabel(true)) + (await relabel(false));
    });
    const [count, requests] = [2 * relabels, (await requestsOf(estate)) - before];
    // The first round warms up.
    if (round > 0)
      costs.push({
        ms: (1000 * seconds) / count,
        cpuMs: (1000 * cpuSeconds.service) / count,
        requests: requests / count,
      });
  }
  return { costs, peakMiB: peakMiB(service) };
}
