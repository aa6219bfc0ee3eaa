import { setTimeout as sleep } from "node:timers/promises";
import type { ImageRig } from "../../lab/image-rig.ts";
import { afterBoot } from "../../lab/story.ts";
import type { Vm } from "../../lab/vm.ts";

/** In seconds. All but `writing` count from the claim. */
export interface Provisioning {
  firstByte: number;
  kexec: number;
  login: number;
  /** By the agent's clock, from asking for the file to having read the partition table back. */
  writing: number;
  imageMb: number;
}

const ceilingMs = 10 * 60_000;

export async function provision(rig: ImageRig, vm: Vm, name: string): Promise<Provisioning> {
  const { length } = await vm.console();
  const start = performance.now();
  const elapsed = (): number => (performance.now() - start) / 1000;
  async function printed(line: RegExp, everyMs: number): Promise<string[]> {
    while (performance.now() - start < ceilingMs) {
      const match = line.exec((await vm.console()).slice(length));
      if (match) return match;
      await sleep(everyMs);
    }
    throw new Error(`The console never showed ${line.source}.`);
  }

  const claim = await rig.claim(name);
  await printed(/Receiving the image/, 10);
  const firstByte = elapsed();
  const [, bytes, ms] = await printed(/Wrote and verified (\d+) bytes on \S+ in (\d+) ms/, 250);
  await printed(/Handing over by kexec/, 100);
  const kexec = elapsed();
  // Until then a try at ssh would only wait out its time-out.
  await printed(/Started .*OpenBSD Secure Shell/, 100);
  await afterBoot(() => rig.ssh(name, "true"));
  const login = elapsed();
  await rig.reaches(claim, "Installed");
  return { firstByte, kexec, login, writing: Number(ms) / 1000, imageMb: Number(bytes) / 1e6 };
}

/** Seconds that the installed system, once it is idle, takes to write the same file to its second disk. */
export async function timePipeline(rig: ImageRig, hosts: string, url: string): Promise<number> {
  const write = `curl -fsS ${url} | zstd -d | dd of=/dev/vdb bs=4M iflag=fullblock oflag=direct conv=fsync status=none`;
  const script = `set -eo pipefail; systemctl is-system-running --wait >/dev/null || true; a=$(date +%s%N); ${write}; echo $(($(date +%s%N) - a))`;
  return Number(await rig.ssh(hosts, `sudo bash -c '${script}'`)) / 1e9;
}
