import { ON_HOSTING_NODE, startHostCluster } from "../../lab/hosted/host-cluster.ts";
import { VERSIONS } from "../../lab/hosted/images.ts";
import { startNetwork } from "../../lab/network.ts";
import { timed } from "../../measure/usage.ts";
import { progress } from "../benchmark.ts";

/** Seconds from creating a tenant of one replica to its Ready condition, on real nodes that have its images. */
export async function timesToReady(times: number): Promise<number[]> {
  await using network = await startNetwork();
  await using host = await startHostCluster(network, [VERSIONS.newer]);
  const unused = ["agent-api", "boot-service", "metadata-service", "power-service"].map(
    (name) => [`${name}.enabled`, "false"] as const,
  );
  await host.install({ "global.endpoint": network.spareAddress(), ...Object.fromEntries(unused) });
  const samples: number[] = [];
  for (let round = 1; round <= times; round++) {
    const { result: name, seconds } = await timed({}, async () => {
      const made = await host.tenants.create({ controlPlane: { deployment: ON_HOSTING_NODE } });
      await host.tenants.says(made, "Ready");
      return made;
    });
    progress(`A real tenant was Ready after ${seconds.toFixed(1)} s`);
    samples.push(seconds);
    await host.tenants.remove(name);
  }
  return samples;
}
