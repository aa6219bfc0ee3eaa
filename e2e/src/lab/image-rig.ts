import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { images, type ServerClaim, serverClaims, subnets } from "@ingot/api";
import { findCondition, secretData, secrets } from "@ingot/kube";
import { type Origin, startOrigin } from "../site/origin.ts";
import { command } from "./command.ts";
import { labContext } from "./context.ts";
import { debianImage } from "./debian-image.ts";
import { MIB } from "./disk-image.ts";
import type { LabStack } from "./lab-stack.ts";
import type { VmSpec } from "./qemu-args.ts";
import { afterBoot, soon } from "./story.ts";
import type { Vm } from "./vm.ts";

/** Its memory is smaller than the image. */
export const imageMachine: VmSpec = {
  name: "imaged",
  firmware: "uefi",
  uuid: "5c4b3a29-1807-4f6e-9d5c-4b3a29180716",
  serial: "LAB-IMAGE",
  mac: "52:54:00:77:07:01",
  disks: [
    { bus: "virtio", serial: "ROOT", sizeBytes: 2048 * MIB, usedBytes: 64 * MIB },
    { bus: "virtio", serial: "DATA", sizeBytes: 2048 * MIB, usedBytes: 4 * MIB },
  ],
};

/** Under emulation an RSA key takes anything up to half a minute. */
export const ONE_HOST_KEY = "ssh_genkeytypes: [ed25519]";

/** The only address of the Subnet. */
export const CLAIMED_ADDRESS = "10.77.0.60";

/** How many stretches of the console between two starts of Linux, or around them, show OVMF choosing what to boot. */
export async function firmwareRuns(vm: Vm): Promise<number> {
  const starts = (await vm.console()).split("] Linux version ");
  return starts.filter((before) => before.includes("BdsDxe: ")).length;
}

export interface ImageRig extends AsyncDisposable {
  origin: Origin;
  checksum: string;
  sshAuthorizedKeys: string[];
  /** Claims with the rig's key, Image and Subnet. */
  claim(name: string, spec?: Partial<ServerClaim["spec"]>): Promise<ServerClaim>;
  /** Waits for the claim's Ready condition to have this reason. Fails at once if the install has. */
  reaches(claim: ServerClaim, reason: string): Promise<ServerClaim>;
  /** Runs a command by ssh. Each `hosts` name remembers the first host key that it meets, and takes no other. */
  ssh(hosts: string, line: string): Promise<string>;
}

/** The Image `debian`, a Subnet and an SSH key. */
export async function startImageRig({ kube }: Pick<LabStack, "kube">, originHost?: string): Promise<ImageRig> {
  const { dir } = labContext();
  const key = join(dir, "ssh-key");
  await command("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-C", "lab", "-f", key]);
  const file = await readFile(await debianImage());
  const origin = await startOrigin(originHost);
  // As Debian publishes it.
  const checksum = `sha512:${createHash("sha512").update(file).digest("hex")}`;
  await kube.create(images, {
    metadata: { name: "debian" },
    spec: { url: origin.publish(file), checksum, format: "zstd" },
  });
  await kube.create(subnets, {
    metadata: { name: "lab" },
    spec: {
      cidr: "10.77.0.0/24",
      router: "10.77.0.1",
      staticPools: [{ start: CLAIMED_ADDRESS, end: CLAIMED_ADDRESS }],
    },
  });
  await soon(async () => {
    const ready = findCondition((await kube.get(images, "debian"))?.status?.conditions, "Ready");
    if (ready?.status !== "True") throw new Error(`The Image is not ready: ${ready?.message ?? ""}`);
  });
  await kube.create(secrets, {
    metadata: { namespace: "default", name: "plain" },
    data: secretData({ value: `#cloud-config\n${ONE_HOST_KEY}\n` }),
  });
  const sshAuthorizedKeys = [await readFile(`${key}.pub`, "utf8")];

  return {
    origin,
    checksum,
    sshAuthorizedKeys,
    claim: (name, spec) =>
      kube.create(serverClaims, {
        metadata: { namespace: "default", name },
        spec: {
          ...{ serverClassRef: { name: "any" }, imageRef: { name: "debian" }, subnetRef: { name: "lab" } },
          ...{
            rootDevice: { serialNumber: "ROOT" },
            sshAuthorizedKeys,
            configSecretRef: { name: "plain", key: "value" },
            ...spec,
          },
        },
      }),
    async reaches(claim, reason) {
      const { now, ready } = await afterBoot(async () => {
        const now = await kube.get(serverClaims, claim);
        const ready = findCondition(now?.status?.conditions, "Ready");
        if (now && (ready?.reason === reason || ready?.message?.includes("was not installed"))) return { now, ready };
        throw new Error(`Expected ${reason}, but the claim says ${JSON.stringify(ready)}`);
      });
      if (ready.reason !== reason) throw new Error(ready.message);
      return now;
    },
    ssh(hosts, line) {
      const options = ["BatchMode=yes", "ConnectTimeout=20", "StrictHostKeyChecking=accept-new", "IdentitiesOnly=yes"];
      const all = [...options, `UserKnownHostsFile=${join(dir, `${hosts}.hosts`)}`].flatMap((each) => ["-o", each]);
      return command("ssh", ["-F", "none", "-i", key, ...all, `debian@${CLAIMED_ADDRESS}`, line]);
    },
    [Symbol.asyncDispose]: () => origin[Symbol.asyncDispose](),
  };
}
