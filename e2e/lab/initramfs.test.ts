import { mkdir, readFile, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { zstdDecompressSync } from "node:zlib";
import { expect, test } from "@jest/globals";
import { baseSystem, buildInitramfs, debianTree } from "@ingot/agent/initramfs";
import { labContext } from "../src/lab/index.ts";

const { dir, agentDir } = labContext();

test("a second build finds the same inputs, and reuses the first", async () => {
  expect(await buildInitramfs({ out: agentDir, arch: "amd64" })).toBe("reused");
});

test("the build fails if the kernel lacks a listed driver", async () => {
  await expect(baseSystem(await debianTree("amd64"), ["nvme", "no_such_hba", "ahci"])).rejects.toThrow(
    "lacks the drivers no_such_hba.",
  );
});

test("the notices cover the kernel, busybox, Node and the bundled packages", async () => {
  const notices = await readFile(join(agentDir, "amd64/NOTICES.txt"), "utf8");
  for (const part of [
    "Debian's linux-image",
    "Debian's busybox",
    "Debian's libc6",
    "node-linux",
    "koffi",
    "@connectrpc",
  ]) {
    expect(notices).toContain(`==== ${part}`);
  }
});

test("firmware is packed, links included, and no driver for shared storage is", async () => {
  const firmware = join(dir, "firmware");
  await mkdir(join(firmware, "bnx2x"), { recursive: true });
  await writeFile(join(firmware, "bnx2x/e2-7.fw"), "lab firmware");
  await symlink("bnx2x/e2-7.fw", join(firmware, "e2.fw"));
  await buildInitramfs({ out: dir, arch: "amd64", firmware });

  const packed = zstdDecompressSync(await readFile(join(dir, "amd64/initramfs.xz")));
  const wanted = ["lib/firmware/bnx2x/e2-7.fw", "lib/firmware/e2.fw", "/mpt3sas.ko"];
  const unwanted = ["/scsi_transport_iscsi.ko", "/lpfc.ko", "/qla2xxx.ko", "/qedf.ko", "/fnic.ko", "/nvme-fabrics.ko"];
  expect([...wanted, ...unwanted].filter((name) => packed.includes(`${name}\0`))).toEqual(wanted);
});
