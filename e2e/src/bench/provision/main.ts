import { serverClaims, serverClasses, servers } from "@ingot/api";
import { findCondition } from "@ingot/kube";
import { imagePath } from "@ingot/lifecycle";
import { tempDir } from "@ingot/local-cluster";
import { enterLab } from "../../lab/context.ts";
import { imageMachine, startImageRig } from "../../lab/image-rig.ts";
import { startLabStack } from "../../lab/lab-stack.ts";
import { startNetwork } from "../../lab/network.ts";
import { labAgentDir, prepare } from "../../lab/prepare.ts";
import { afterBoot, soon } from "../../lab/story.ts";
import { createVm } from "../../lab/vm.ts";
import { type Benchmark, type Figure, inTurn, progress, repeats } from "../benchmark.ts";
import { type Provisioning, provision, timePipeline } from "./measure.ts";

async function run({ repeats: times }: Record<"repeats", number>): Promise<Figure[]> {
  await using dir = tempDir();
  enterLab({ dir: dir.path, agentDir: labAgentDir() });
  await using network = await startNetwork();
  await using stack = await startLabStack(network);
  await using rig = await startImageRig(stack);
  await using vm = await createVm(network, imageMachine, { withBmc: true });
  const { kube } = stack;
  const fileUrl = `http://${stack.addresses.http}${imagePath("debian", rig.checksum)}`;

  const pipeline: number[] = [];
  let claims = 0;
  async function round(isWarm: boolean): Promise<Provisioning> {
    await soon(() => kube.patch(serverClasses, "any", { spec: { warmServers: isWarm ? 1 : 0 } }));
    if (claims === 0) {
      vm.powerOn();
      await kube.patch(servers, await afterBoot(() => stack.serverOf(vm)), { spec: { accepted: true } });
    }
    await afterBoot(async () => {
      const reason = findCondition((await stack.serverOf(vm)).status?.conditions, "Ready")?.reason;
      if (reason !== (isWarm ? "Warm" : "Clean")) throw new Error(`The Server is ${reason ?? "new"}.`);
    });
    const name = `claim-${++claims}`;
    const result = await provision(rig, vm, name);
    pipeline.push(result.imageMb / (await timePipeline(rig, name, fileUrl)));
    progress(
      `${isWarm ? "Warm" : "Cold"}: first byte after ${result.firstByte.toFixed(2)} s, login after ${Math.round(result.login)} s, at ${Math.round(result.imageMb / result.writing)} MB/s beside ${Math.round(pipeline.at(-1) ?? 0)}`,
    );
    if (claims < 2 * times) await kube.delete(serverClaims, { namespace: "default", name });
    return result;
  }

  const { warm, cold } = await inTurn({ warm: () => round(true), cold: () => round(false) }, { times, warmUp: false });
  const ofWarm = (pick: (result: Provisioning) => number): number[] => warm.map(pick);
  return [
    {
      ...{ name: "claim to login, warm", unit: "s", samples: ofWarm(({ login }) => login) },
      ...{ peer: { name: "cold", samples: cold.map(({ login }) => login) }, target: { atMost: 0.6 } },
    },
    {
      ...{
        name: "write speed",
        unit: "MB/s",
        samples: [...warm, ...cold].map(({ imageMb, writing }) => imageMb / writing),
      },
      ...{ peer: { name: "curl | zstd -d | dd", samples: pipeline }, target: { atLeast: 0.9 } },
    },
    {
      name: "claim to the warm agent's first byte",
      unit: "s",
      samples: ofWarm(({ firstByte }) => firstByte),
      target: { under: 1 },
    },
    { name: "claim to kexec, warm", unit: "s", samples: ofWarm(({ kexec }) => kexec) },
    { name: "claim to kexec, cold", unit: "s", samples: cold.map(({ kexec }) => kexec) },
  ];
}

export const benchmark: Benchmark<never> = {
  summary:
    "From a claim to an ssh login on a QEMU machine, warm and cold, and writing an image beside curl | zstd -d | dd",
  sizes: { repeats: repeats(3) },
  isolated: true,
  prepare: () => prepare({ withDebianImage: true }),
  run,
};
