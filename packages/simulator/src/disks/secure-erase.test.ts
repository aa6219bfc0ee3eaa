import { randomUUID } from "node:crypto";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "@jest/globals";
import { followPlan } from "@ingot/agent-core";
import { eventually, tempDir } from "@ingot/local-cluster";
import { WipeMethod } from "@ingot/proto";
import { attachDisks, type DiskOptions, type SimulatedDisk } from "./disk.ts";
import { openShelf } from "./shelf.ts";

const folder = tempDir();
afterAll(() => folder[Symbol.asyncDispose]());

// The least that has a middle between its two ends.
const sizeBytes = 4 * 1024 * 1024 + 8192;
const SECRET_AT = 2 * 1024 * 1024;
const secret = Buffer.alloc(8192, "secret");
const nvme = (options: DiskOptions = {}): DiskOptions => ({ type: "nvme", ...options });

/** Disks that hold a secret where no quick wipe reaches. NVMe disks are namespaces of one drive. */
async function rack(...options: DiskOptions[]): Promise<SimulatedDisk[]> {
  const dir = join(folder.path, randomUUID());
  mkdirSync(dir);
  const disks = attachDisks(
    openShelf({ dir }),
    options.map((each) => ({ sizeBytes, serial: "S1", discards: false, ...each })),
  );
  for (const disk of disks) await disk.write(secret, SECRET_AT);
  return disks;
}

/** Runs the agent's code on the disks, and gives the method or the failure of each. */
async function wipe(
  disks: SimulatedDisk[],
  { spare = [], method = WipeMethod.SECURE, power = new AbortController() } = {},
) {
  const attached = disks.filter(({ isAttached }) => isAttached);
  const names = attached.filter((disk) => !spare.includes(disk)).map(({ deviceName }) => deviceName);
  const quiet = () => undefined;
  const options = { timeoutMs: 60_000, signal: power.signal, log: quiet, onProgress: quiet };
  const results = await followPlan(
    attached.map((disk) => disk.attach(power.signal)),
    { method, wipe: names },
    options,
  );
  return results.map(({ outcome: { case: kind, value } }) => {
    if (kind !== "wiped") return kind === "failed" ? value : kind;
    return (
      Object.keys(WipeMethod).find((name) => WipeMethod[name] === value.method) +
      (value.namespaceOnly ? " of the namespace" : "")
    );
  });
}

const holdsSecret = async (disk: SimulatedDisk) => (await disk.read(SECRET_AT, secret.length)).includes("secretsecret");

test.each<[DiskOptions, string, string]>([
  [{}, "enhanced erase", "ATA_SECURE_ERASE_ENHANCED"],
  [{ enhancedErase: false }, "erase", "ATA_SECURE_ERASE"],
  [nvme({ nvmeErases: ["format", "sanitize-crypto", "sanitize"] }), "sanitize", "NVME_SANITIZE"],
  [nvme({ nvmeErases: ["format", "sanitize-crypto"] }), "sanitize-crypto", "NVME_SANITIZE_CRYPTO"],
  [nvme({ nvmeErases: ["format-crypto"] }), "format-crypto", "NVME_FORMAT_CRYPTO"],
  [nvme({ nvmeErases: ["format", "sanitize-overwrite"], sectorSize: 4096 }), "format", "NVME_FORMAT"],
  [nvme({ nvmeErases: ["sanitize-overwrite"] }), "sanitize-overwrite", "NVME_SANITIZE_OVERWRITE"],
])("a drive like %j is sent its %s, and then looks blank", async (options, command, method) => {
  const [disk] = await rack(options);
  expect(await wipe([disk])).toEqual([method]);
  expect([disk.erases, await holdsSecret(disk), disk.controller.password]).toEqual([[command], false, undefined]);
  expect((await disk.read(0, SECRET_AT)).equals(Buffer.alloc(SECRET_AT))).toBe(true);
});

test.each<[DiskOptions, RegExp]>([
  [{ secureErase: "unsupported" }, /^it has no ATA secure erase/],
  [{ secureErase: "frozen" }, /^the firmware has frozen its ATA security: turn off/],
  [{ ataPassword: "theirs" }, /^it is locked with an ATA password that is not Ingot's: remove/],
  [{ raidVolume: true }, /^it is a RAID volume/],
  [nvme({ model: "Dell BOSS-N1" }), /^it is a RAID volume/],
  [{ usb: true }, /^a secure erase is not sent over USB/],
  [{ type: "sd" }, /^only NVMe and SATA disks/],
  [nvme({ secureErase: "unsupported" }), /^it has neither NVMe Sanitize nor Format/],
])("a drive like %j fails, and is not written", async (options, reason) => {
  const [disk] = await rack(options);
  expect(await wipe([disk])).toEqual([expect.stringMatching(reason)]);
  expect([disk.opensForWriting, disk.writes]).toEqual([0, 0]);
});

test.each<[DiskOptions, RegExp]>([
  [{ secureErase: "lying" }, /markers are still on it/],
  [nvme({ secureErase: "lying" }), /markers are still on it/],
  [nvme({ secureErase: "lying", nvmeErases: ["format"] }), /markers are still on it/],
  [{ secureErase: "failing" }, /^SECURITY ERASE UNIT failed/],
  [nvme({ secureErase: "failing", nvmeErases: ["format"] }), /^NVMe Format failed/],
  [{ dropsWrites: true }, /drops writes/],
])("a blank drive like %j fails, and is left blank and with no password", async (options, reason) => {
  const [disk] = await rack(options);
  await disk.write(Buffer.alloc(secret.length), SECRET_AT);
  expect(await wipe([disk])).toEqual([expect.stringMatching(reason)]);
  expect([await disk.isAllZeros(), disk.controller.password]).toEqual([true, undefined]);
});

describe("the namespaces of one NVMe drive", () => {
  test.each<[DiskOptions, string]>([
    [{ nvmeErases: ["sanitize-crypto"] }, "NVME_SANITIZE_CRYPTO"],
    [{ nvmeErases: ["format"], formatsAllNamespaces: true }, "NVME_FORMAT"],
    [{ nvmeErases: ["format"] }, "NVME_FORMAT"],
  ])("are each erased once on a drive like %j", async (options, method) => {
    const disks = await rack(nvme(options), nvme());
    expect(await wipe(disks)).toEqual([method, method]);
    expect(disks.map(({ erases }) => erases.length)).toEqual([1, 1]);
  });

  describe.each<[string, DiskOptions]>([
    ["kept", {}],
    ["read-only", { readOnly: true }],
    ["detached", { detached: true }],
  ])("one that is %s survives", (state, other) => {
    test.each<[DiskOptions, RegExp]>([
      [{}, /^NVME_FORMAT of the namespace$/],
      [{ formatsAllNamespaces: true }, /^its only erase hits every namespace/],
      [{ nvmeErases: ["sanitize"] }, /^its only erase hits every namespace/],
    ])("a drive like %j", async (options, result) => {
      const disks = await rack(nvme(options), nvme(other));
      expect((await wipe(disks, { spare: state === "kept" ? [disks[1]] : [] }))[0]).toMatch(result);
      expect([await holdsSecret(disks[1]), disks[1].opensForWriting, disks[1].erases]).toEqual([true, 0, []]);
    });
  });
});

describe("after an erase that did not end", () => {
  test.each<[DiskOptions, WipeMethod, string]>([
    [{}, WipeMethod.FULL, "FULL"],
    [nvme(), WipeMethod.SECURE, "NVME_SANITIZE"],
  ])("a drive like %j that lost power is recovered, whatever the next method", async (options, method, result) => {
    const [disk] = await rack({ ...options, hangsOn: "erases" });
    const power = new AbortController();
    const cutShort = wipe([disk], { power });
    await eventually(() => expect(disk.controller.password ?? disk.controller.obstacle).toBeDefined());
    power.abort();
    await cutShort;
    expect(disk.controller.obstacle).toBeDefined();

    const next = wipe([disk], { method });
    disk.quirks.hangsOn = "nothing";
    expect(await next).toEqual([result]);
    expect([await holdsSecret(disk), disk.controller.password]).toEqual([false, undefined]);
  });

  test("an NVMe drive is brought out of its failure mode", async () => {
    const [disk] = await rack(nvme({ secureErase: "failing" }));
    expect(await wipe([disk])).toEqual([expect.stringContaining('its log says "failed"')]);
    disk.quirks.secureErase = "supported";
    expect(await wipe([disk])).toEqual(["NVME_SANITIZE"]);
  });
});

test("a quick wipe of a drive that somebody has locked says so", async () => {
  const disks = await rack({ ataPassword: "theirs" });
  expect(await wipe(disks, { method: WipeMethod.QUICK })).toEqual([expect.stringMatching(/EIO.*; it is locked with/)]);
});

test("two paths to one disk take turns, so neither spoils the other's read-back", async () => {
  const disks = await rack({ wwid: "naa.1" }, { wwid: "naa.1" });
  expect(await wipe(disks, { method: WipeMethod.FULL })).toEqual(["FULL", "FULL"]);
  expect(await disks[0].isAllZeros()).toBe(true);
});
