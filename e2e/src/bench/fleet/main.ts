import { progress, repeats, type Benchmark, type Figure } from "../benchmark.ts";
import { runBare } from "./bare.ts";
import { runOurs, type Stage } from "./ours.ts";
import { stageNames, type StageName } from "./stages.ts";

interface Round {
  ours: Record<StageName, Stage>;
  bare: Record<StageName, number>;
}

/** The peer makes as many writes as we did, so it always goes second. */
async function roundsOf(count: number, times: number): Promise<Round[]> {
  const rounds: Round[] = [];
  while (rounds.length < times) {
    progress(`${count} machines, round ${rounds.length + 1} of ${times}`);
    const ours = await runOurs(count);
    const told = stageNames.map(
      (stage) => `${ours[stage].seconds.toFixed(1)} s for ${ours[stage].writes.length} writes`,
    );
    progress(`  Ours took ${told.join(" and ")}`);
    const bare = await runBare(ours);
    progress(`  The peer took ${stageNames.map((stage) => `${bare[stage].toFixed(1)} s`).join(" and ")}`);
    rounds.push({ ours, bare });
  }
  return rounds;
}

function figuresOf(count: number, rounds: Round[]): Figure[] {
  return stageNames.flatMap((stage): Figure[] => {
    const prefix = `${count} to ${stage}:`;
    const each = (value: (stage: Stage) => number): number[] => rounds.map(({ ours }) => value(ours[stage]));
    const processes = Object.keys(rounds[0]?.ours[stage].cpuSeconds ?? {});
    return [
      {
        name: `${prefix} writes`,
        unit: "a machine",
        samples: each(({ writes }) => writes.length / count),
        target: stage === "Available" ? { atMost: 15 } : undefined,
      },
      {
        name: `${prefix} wall`,
        unit: "s",
        samples: each(({ seconds }) => seconds),
        peer: { name: "bare writes", samples: rounds.map(({ bare }) => bare[stage]) },
        target: { atMost: 2 },
      },
      ...processes.map((name) => ({
        name: `${prefix} CPU of ${name}`,
        unit: "ms a machine",
        samples: each(({ cpuSeconds }) => (1000 * (cpuSeconds[name] ?? NaN)) / count),
      })),
    ];
  });
}

function msPerMachine(count: number, rounds: Round[]): number[] {
  return rounds.map(({ ours }) => (1000 * (ours.Available.seconds + ours.Provisioned.seconds)) / count);
}

export const benchmark: Benchmark<"machines" | "large" | "large-repeats"> = {
  summary: "A hall goes from first boot to Available and is then claimed, beside as many bare API writes",
  sizes: {
    machines: { default: 1000, description: "Machines in the smaller hall" },
    repeats: repeats(3),
    large: { default: 10_000, description: "Machines in the larger hall" },
    "large-repeats": { default: 1, description: "How often each side runs for that", least: 0 },
  },
  async run({ machines, repeats: times, large, "large-repeats": largeTimes }) {
    const small = await roundsOf(machines, times);
    if (largeTimes === 0) return figuresOf(machines, small);
    const big = await roundsOf(large, largeTimes);
    const growth: Figure = {
      name: `${large}, both stages: wall`,
      unit: "ms a machine",
      samples: msPerMachine(large, big),
      peer: { name: `at ${machines}`, samples: msPerMachine(machines, small) },
      target: { atMost: 1.2 },
    };
    return [...figuresOf(machines, small), ...figuresOf(large, big), growth];
  },
};
