import { type Benchmark, figure, type Figure, repeats } from "../benchmark.ts";
import { type Cost, costsOfRelabelling, type Sizes } from "./relabel.ts";

const FEW = 10;

async function run(sizes: Sizes): Promise<Figure[]> {
  const few = await costsOfRelabelling({ ...sizes, clusters: FEW });
  const many = await costsOfRelabelling(sizes);
  const beside = (name: string, unit: string, key: keyof Cost): Figure => ({
    ...{ name, unit, samples: many.costs.map((each) => each[key]), target: { atMost: 2 } },
    peer: { name: `${FEW} clusters`, samples: few.costs.map((each) => each[key]) },
  });
  return [
    beside("relabelling one cluster, until its add-on is there or gone", "ms", "ms"),
    beside("CPU of addon-service for it", "ms", "cpuMs"),
    beside("its requests to the management cluster", "", "requests"),
    figure("addon-service's peak memory", many.peakMiB, undefined, "MiB"),
  ];
}

export const benchmark: Benchmark<"clusters" | "policies" | "relabels"> = {
  summary: `What relabelling one of many clusters costs addon-service, beside the same among ${FEW}`,
  sizes: {
    clusters: { default: 1000, least: 2, description: "ManagedClusters" },
    policies: { default: 100, description: "AddonCompliances, each with a policy of its own" },
    relabels: { default: 10, description: "How often a round gives the label and takes it away" },
    repeats: repeats(5),
  },
  run,
};
