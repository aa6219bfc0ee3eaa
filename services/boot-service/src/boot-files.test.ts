import { copyFile, rm, truncate, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { tempDir } from "@ingot/local-cluster";
import { expect, test } from "@jest/globals";
import { loadBootFiles } from "./boot-files.ts";
import { writeBootFolders } from "./testing/boot-folders.ts";

const all = { bios: "undionly.kpxe", "uefi-x64": "snp.efi", "uefi-arm64": "snp-arm64.efi" };
type Change = (at: (path: string) => string) => Promise<unknown>;

test.each<[string, Change, object, object]>([
  ["everything is offered when everything is there", () => Promise.resolve(), all, {}],
  [
    "a build for another machine type is not offered",
    (at) => copyFile(at("ipxe/snponly.efi"), at("ipxe/arm64/snponly.efi")).then(() => rm(at("ipxe/arm64/ipxe.efi"))),
    { ...all, "uefi-arm64": undefined },
    { "uefi-arm64": expect.stringMatching(/snponly.efi is not an EFI application for arm64.*ipxe.efi is missing/) },
  ],
  [
    "a stand-in for iPXE is not offered",
    (at) => writeFile(at("ipxe/undionly.kpxe"), "placeholder"),
    { ...all, bios: undefined },
    { bios: expect.stringMatching(/is not iPXE built for a PXE ROM/) },
  ],
  [
    "the full build takes the place of an SNP build that is cut off",
    (at) => truncate(at("ipxe/snponly.efi"), 50_000),
    { ...all, "uefi-x64": "ipxe.efi" },
    {},
  ],
  [
    "no platform is offered that has no agent to go on to",
    (at) => truncate(at("agent/amd64/initramfs.xz")),
    { "uefi-arm64": "snp-arm64.efi" },
    { bios: expect.stringMatching(/initramfs.xz is empty/), "uefi-x64": expect.stringMatching(/--agent-dir/) },
  ],
])("%s", async (_, change, offered, withheld) => {
  await using dir = tempDir();
  const { ipxeDir, agentDir } = await writeBootFolders(dir.path);
  await change((path) => join(dir.path, path));
  const files = await loadBootFiles(ipxeDir, agentDir, dir.path);
  expect([files.offered, files.withheld]).toEqual([offered, withheld]);
});

test("one build of a platform answers to both of its names", async () => {
  await using dir = tempDir();
  const { ipxeDir, agentDir } = await writeBootFolders(dir.path);
  await rm(join(ipxeDir, "arm64/ipxe.efi"));
  const { programs } = await loadBootFiles(ipxeDir, agentDir, dir.path);
  expect([...programs.keys()].join(" ")).toBe(
    "undionly.kpxe undionly.kpxe.0 snp.efi ipxe.efi snp-arm64.efi ipxe-arm64.efi",
  );
  expect(programs.get("ipxe-arm64.efi") === programs.get("snp-arm64.efi")).toBe(true);
});
