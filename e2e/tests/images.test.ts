import { randomUUID } from "node:crypto";
import { readdir, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type Image, images, type ServerClaim, serverClaims } from "@ingot/api";
import { imageFormats } from "@ingot/disk-image";
import { mib, packers, rawImage, runProgram, sha256 } from "@ingot/disk-image/testing";
import { findCondition, nodes } from "@ingot/kube";
import { eventually } from "@ingot/local-cluster";
import type { Machine } from "@ingot/simulator";
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { expectToBootFromDisk, witness } from "../src/site/expectations.ts";
import {
  configFile,
  installClusterApi,
  isBlank,
  isIn,
  type Origin,
  powerLogOf,
  Site,
  startOrigin,
  WorkloadCluster,
} from "../src/site/index.ts";

let site: Site;
let origin: Origin;
let raw: Buffer;
const disk = { sizeBytes: 16 * mib, discards: false };
const key = 'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIHRlc3Q a "comment": {with} #signs';

beforeAll(async () => {
  [site, origin] = await Promise.all([Site.open(), startOrigin()]);
  raw = await rawImage(site.stack.dir);
});

afterAll(async () => {
  await origin[Symbol.asyncDispose]();
  await site[Symbol.asyncDispose]();
});

async function publish(file: Buffer = raw, spec: Partial<Image["spec"]> = {}): Promise<{ name: string }> {
  const metadata = { name: `image-${randomUUID().slice(0, 8)}` };
  await site.kube.create(images, {
    metadata,
    spec: { url: origin.publish(file), checksum: sha256(file), format: "raw", ...spec },
  });
  return metadata;
}

const says = (claim: ServerClaim, type: string, reason: string) =>
  eventually(async () => {
    const now = (await site.kube.get(serverClaims, claim))!;
    const condition = findCondition(now.status?.conditions, type);
    expect(condition).toMatchObject({ reason });
    return { ...now.status, message: condition?.message };
  });

async function expectImageOn({ disks }: Machine, image = raw, index = 0): Promise<void> {
  expect(sha256(await disks[index]!.read(mib, 6 * mib))).toBe(sha256(image.subarray(mib, 7 * mib)));
}

const reimage = async (claim: ServerClaim, code?: string) =>
  site.kube.patch(serverClaims, claim, {
    metadata: {
      annotations: {
        "ingot.dev/reimage": code ?? (await site.kube.get(serverClaims, claim))?.status?.reimageCode ?? "",
      },
    },
  });

describe("installing", () => {
  test.each(imageFormats)("a %s image replaces old data, gets its config, boots and reports in", async (format) => {
    const imageRef = await publish(await packers[format](site.stack.dir, raw), { format });
    const settings = {
      imageRef,
      hostname: "web-1",
      sshAuthorizedKeys: [key],
      config: "#cloud-config\ntimezone: UTC\n",
    };
    const { machine, claim } = await site.provisioned({ disks: [disk] }, settings);

    await expectImageOn(machine);
    expect(await configFile(machine, "user-data")).toBe(claim.config);
    expect(JSON.parse(await configFile(machine, "meta-data"))).toMatchObject({
      "local-hostname": "web-1",
      "public-keys": [key],
    });
    expect(await says(claim, "ImageCurrent", "Current")).toMatchObject({ phase: "Provisioned", image: imageRef.name });
    await expectToBootFromDisk(machine);
  });

  test("several machines cost the origin one request, and a release wipes them", async () => {
    const before = origin.requests.length;
    const imageRef = await publish();
    const all = await Promise.all(
      [1, 2, 3].map(() => site.provisioned({ disks: [{ sizeBytes: 16 * mib }] }, { imageRef })),
    );
    expect(origin.requests.length - before).toBe(1);

    await site.release(all[0]!.claim);
    await site.reaches(all[0]!.machine, "Available");
    expect(await isBlank(all[0]!.machine)).toBe(true);
  });

  test("an Ignition config goes on a config drive, in a form that ignition-validate accepts", async () => {
    const machine = await site.available({ disks: [disk] });
    const config = '{"ignition": {"version": "3.3.0"}}';
    await site.claimReaches(
      await site.claimMachine(machine, { imageRef: await publish(), config }),
      "Provisioning",
      "Starting",
    );
    const written = await configFile(machine, "openstack/latest/user_data");
    await runProgram("ignition-validate", ["-"], written);
    expect(JSON.parse(written).ignition.config.merge).toEqual([{ source: `data:;base64,${btoa(config)}` }]);
  });

  test("a MetalMachine's bootstrap data arrives unchanged, and its Node is found by name", async () => {
    await installClusterApi(site);
    const cluster = await WorkloadCluster.create(site, { name: "imaged" });
    const machine = await site.available({ disks: [disk] });
    const { name } = (await site.server(machine)).metadata;
    const config =
      "## template: jinja\n#cloud-config\nruncmd:\n  - kubeadm join --node-name {{ ds.meta_data.local_hostname }}\n";
    const metalMachine = await cluster.addMachine({ serverRef: { name }, imageRef: await publish(), config });
    await cluster.reaches(metalMachine, "Ready");

    expect(await configFile(machine, "user-data")).toBe(config);
    const { provider_id: providerID, "local-hostname": hostname } = JSON.parse(await configFile(machine, "meta-data"));
    expect([providerID, hostname]).toEqual([`sidero://${name}`, metalMachine.metadata.name]);
    await site.kube.create(nodes, { metadata: { name: hostname } });
    await cluster.reaches(metalMachine, "ProviderSet");
    expect((await site.kube.get(nodes, hostname))?.spec).toMatchObject({ providerID });
  });
});

describe("what goes wrong", () => {
  test.each([
    ["checksum", { checksum: sha256(Buffer.of()) }, /its SHA-256 is [\da-f]{64}\. Correct spec.checksum/],
    ["format", { format: "xz" as const }, /The file is not xz/],
  ])("an Image with the wrong %s ties up no server, until it is corrected", async (_, wrong, message) => {
    const machine = await site.available({ disks: [disk] });
    const imageRef = await publish(raw, wrong);
    const claim = await site.claimMachine(machine, { imageRef });
    await eventually(async () => expect((await says(claim, "Ready", "ImageNotReady")).message).toMatch(message));
    expect((await site.server(machine)).status?.phase).toBe("Available");

    await site.kube.patch(images, imageRef.name, { spec: { checksum: sha256(raw), format: "raw" } });
    await site.runs(machine, claim);
  });

  test("a file that is damaged after boot-service checked it never leaves a bootable disk", async () => {
    const machine = await site.available({ disks: [disk] });
    const file = Buffer.concat([raw, Buffer.alloc(512)]);
    const imageRef = await publish(file);
    await eventually(async () =>
      expect((await site.kube.get(images, imageRef.name))?.status?.sizeBytes).toBe(file.length),
    );
    const cache = join(site.stack.dir, "boot-cache");
    for (const name of await readdir(cache)) {
      if ((await stat(join(cache, name))).size !== file.length) continue;
      await writeFile(join(cache, name), Buffer.from(file).fill(1, 3 * mib, 3 * mib + 1));
    }

    const claim = await site.claimMachine(machine, { imageRef });
    await site.claimReaches(claim, "Provisioning", "ChecksumMismatch");
    expect(machine.consoleLog.filter((line) => line === "Receiving the image")).toHaveLength(3);
    const bytes = await machine.disks[0]!.read();
    expect([bytes.subarray(0, mib), bytes.subarray(-mib)].map((end) => end.some(Boolean))).toEqual([false, false]);
    expect(bytes.includes("some text")).toBe(true);
  });

  test("a stream that is cut is taken up where it broke", async () => {
    const machine = await site.available({ disks: [{ sizeBytes: 64 * mib }] });
    const large = Buffer.concat([raw, Buffer.alloc(48 * mib, "more than the sockets hold")]);
    const [target] = machine.disks;
    const writes = target!.writes;
    target!.quirks.hangsOn = "writes";
    const claim = await site.claimMachine(machine, { imageRef: await publish(large) });
    await eventually(() => expect(target!.writes).toBeGreaterThan(writes));
    await site.stack.services["boot-service"].kill();
    target!.quirks.hangsOn = "nothing";
    await eventually(() =>
      expect(machine.consoleLog.join()).toMatch(/The download from boot-service stopped at byte [1-9]/),
    );
    await site.stack.services["boot-service"].start();

    await site.runs(machine, claim);
    expect(machine.consoleLog.filter((line) => line === "Receiving the image")).toHaveLength(1);
    expect(sha256(await target!.read(8 * mib, 48 * mib))).toBe(sha256(large.subarray(8 * mib)));
  });

  test("a disk that drops writes fails the install, and a request tries again", async () => {
    const machine = await site.available({ disks: [disk] });
    machine.disks[0]!.quirks.dropsWrites = true;
    const claim = await site.claimMachine(machine, { imageRef: await publish() });
    expect((await says(claim, "Ready", "DiskFailed")).message).toContain("did not read back");
    machine.disks[0]!.quirks.dropsWrites = false;
    await reimage(claim);
    await site.runs(machine, claim);
  });

  test("hints that match nothing, tie, or pick a disk that is too small write nothing, until they are corrected", async () => {
    const machine = await site.available({
      disks: [
        { serial: "SMALL", sizeBytes: 6 * mib },
        { ...disk, wwid: "naa.5000c500a1b2c3d4" },
      ],
    });
    const writes = machine.disks.map((each) => each.writes);
    const claim = await site.claimMachine(machine, {
      imageRef: await publish(),
      rootDevice: { serialNumber: "ABSENT" },
    });
    const hint = (rootDevice: object) => site.kube.patch(serverClaims, claim, { spec: { rootDevice } });

    expect(await says(claim, "Ready", "NoRootDisk")).toMatchObject({
      phase: "Pending",
      message: expect.stringContaining("matches no disk"),
    });
    await hint({ serialNumber: null, type: "SSD" });
    expect((await says(claim, "Ready", "AmbiguousRootDisk")).message).toMatch(
      /matches \/dev\/sda \(serial SMALL.*\/dev\/sdb/,
    );
    await hint({ serialNumber: "GONE" });
    expect(await says(claim, "Ready", "NoRootDisk")).toMatchObject({ phase: "Provisioning" });
    await hint({ serialNumber: "SMALL" });
    expect((await says(claim, "Ready", "DiskTooSmall")).message).toContain(
      "need at least 9 MiB, but the disk has 6 MiB",
    );
    expect(machine.disks.map((each) => each.writes)).toEqual(writes);

    await hint({ serialNumber: null, wwid: "0x5000C500A1B2C3D4" });
    await site.runs(machine, claim);
    await expectImageOn(machine, raw, 1);
    expect(machine.disks[0]?.writes).toBe(writes[0]);
  });

  test("a first install never writes over data that has turned up since the wipe", async () => {
    const machine = await site.available({ disks: [disk] });
    await machine.disks[0]!.write("precious");
    const digest = await machine.disks[0]!.digest();
    await site.claimReaches(
      await site.claimMachine(machine, { imageRef: await publish() }),
      "Provisioning",
      "RootDiskNotBlank",
    );
    expect(await machine.disks[0]!.digest()).toBe(digest);
  });

  test("the token on the disk fetches no config", async () => {
    const { machine } = await site.provisioned({ disks: [disk] }, { imageRef: await publish() });
    const token = new URL(JSON.parse(await configFile(machine, "meta-data")).installed_url).searchParams.get("token");
    const response = await fetch(`http://${site.stack.addresses.metadata}/configdata?token=${token}`);
    expect([response.status, await response.text()]).toEqual([401, expect.stringContaining("another purpose")]);
  });
});

describe("reimaging", () => {
  test("takes a request, which keeps the server and the disks to keep, and works once", async () => {
    const disks = [{ ...disk, serial: "ROOT" }, { ...disk, serial: "KEPT" }, { serial: "SCRATCH" }];
    const settings = { imageRef: await publish(), rootDevice: { serialNumber: "ROOT" } };
    const { machine, claim } = await site.provisioned({ disks }, settings);
    await site.edit(machine, { spec: { wipePolicy: { keep: [{ serialNumber: "KEPT" }] } } });
    for (const each of machine.disks.slice(1)) await each.fillWithRandomData();
    const kept = await machine.disks[1]!.digest();
    const { installed_url: oldUrl } = JSON.parse(await configFile(machine, "meta-data"));
    const expectUntouched = await witness([machine]);
    const power = powerLogOf(machine);

    const next = await rawImage(site.stack.dir, { seed: "next" });
    const imageRef = await publish(next);
    await site.kube.patch(serverClaims, claim, { spec: { imageRef } });
    const { reimageCode, serverName } = await says(claim, "ImageCurrent", "ReimageNeeded");
    await reimage(claim, "please");
    await eventually(async () =>
      expect((await site.eventsOf(claim)).join()).toContain("must be set to the claim's present"),
    );
    await expectUntouched();

    machine.quirks.installerSkipsMark = true;
    await reimage(claim, reimageCode);
    await site.claimReaches(claim, "Provisioning", "Starting");
    await isIn(machine, "running");
    expect((await fetch(oldUrl, { method: "POST" })).status).toBe(403);
    await fetch(JSON.parse(await configFile(machine, "meta-data")).installed_url, { method: "POST" });
    await site.runs(machine, claim);

    expect(await says(claim, "ImageCurrent", "Current")).toMatchObject({ serverName, image: imageRef.name });
    await expectImageOn(machine, next);
    expect(await machine.disks[1]!.digest()).toBe(kept);
    expect(await machine.disks[2]!.isAllZeros()).toBe(true);
    expect(powerLogOf(machine).slice(power.length)).toEqual(["off by bmc", "on by bmc", "reboot by agent"]);

    const expectLeftAlone = await witness([machine]);
    await reimage(claim, reimageCode);
    await eventually(async () =>
      expect((await site.kube.get(serverClaims, claim))?.metadata.annotations).not.toHaveProperty([
        "ingot.dev/reimage",
      ]),
    );
    await expectLeftAlone();
  });

  test("one that would take a kept disk is refused, and one that cannot work is called off for good", async () => {
    const { machine, claim } = await site.provisioned(
      { disks: [{ ...disk, serial: "ONLY" }] },
      { imageRef: await publish() },
    );
    const digest = await machine.disks[0]!.digest();
    await site.kube.patch(serverClaims, claim, {
      spec: { imageRef: await publish(await rawImage(site.stack.dir, { sizeMib: 20 })) },
    });
    const { reimageCode } = await says(claim, "ImageCurrent", "ReimageNeeded");
    const expectUntouched = await witness([machine]);
    await site.edit(machine, { spec: { wipePolicy: { keep: [{ serialNumber: "ONLY" }] } } });
    await reimage(claim, reimageCode);
    await eventually(async () => expect((await site.eventsOf(claim)).join()).toContain("which the wipe policy keeps"));
    await expectUntouched();

    await site.edit(machine, { spec: { wipePolicy: null } });
    await reimage(claim, reimageCode);
    const failed = await says(claim, "ImageCurrent", "ReimageFailed");
    expect(failed).toMatchObject({ phase: "Provisioned", message: expect.stringContaining("the disk has 16 MiB") });
    expect(failed.reimageCode).not.toBe(reimageCode);
    await isIn(machine, "running");
    expect(await machine.disks[0]!.digest()).toBe(digest);

    const expectLeftAlone = await witness([machine]);
    await site.kube.patch(serverClaims, claim, { spec: { imageRef: await publish(), rootDevice: { type: "SSD" } } });
    await says(claim, "ImageCurrent", "Current");
    await expectLeftAlone();
  });
});

test.each([
  [{ url: "ftp://host/file" }, "must be an http or https URL"],
  [{ checksum: "0123abcd" }, "must be sha256: and 64 hex digits"],
])("an Image with %j is refused", async (spec, message) => {
  await expect(publish(raw, spec)).rejects.toThrow(message);
});

test.each([
  [{ imageRef: { name: "a" }, environmentRef: { name: "b" } }, "set imageRef or environmentRef, not both"],
  [{ sshAuthorizedKeys: [`${key}\nssh-rsa AAAAB3`] }, "must be one public key"],
  [{ sshAuthorizedKeys: ["-----BEGIN OPENSSH PRIVATE KEY-----"] }, "must be one public key"],
  [{ network: { vlans: [1, 2].map((id) => ({ id, primary: true })) } }, "only one bond or VLAN can be primary"],
])("a claim with %j is refused", async (spec, message) => {
  await expect(site.claim({ serverRef: { name: "none" }, ...spec })).rejects.toThrow(message);
});
