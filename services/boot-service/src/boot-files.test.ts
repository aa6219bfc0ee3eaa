import { copyFile, cp, readFile, rm, stat, truncate, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { findShim, tempDir } from "@ingot/local-cluster";
import { expect, test } from "@jest/globals";
import { embedScript, loadBootFiles } from "./boot-files.ts";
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

test.each<[string, Change, RegExp | undefined]>([
  ["is served unchanged beside iPXE that takes a script", () => Promise.resolve(), undefined],
  ["that is missing withholds nothing else", (at) => rm(at("shimx64.efi")), /shimx64.efi is missing \(--shim-dir\)/],
  [
    "that is unsigned is refused",
    (at) => copyFile(at("../ipxe/ipxe.efi"), at("shimx64.efi")),
    /shimx64.efi is not a signed EFI application for amd64/,
  ],
  [
    "whose GRUB has lost the end of its signature is refused",
    async (at) => truncate(at("grubnetx64.efi"), (await stat(at("grubnetx64.efi"))).size - 1),
    /grubnetx64.efi is not a signed/,
  ],
])("a shim %s", async (_, change, fault) => {
  await using dir = tempDir();
  const { ipxeDir, agentDir } = await writeBootFolders(dir.path);
  const shimDir = join(dir.path, "shim");
  await cp(await findShim(), shimDir, { recursive: true });
  await change((path) => join(shimDir, path));
  const files = await loadBootFiles(ipxeDir, agentDir, shimDir);

  expect(embedScript(files, "#!ipxe\n")).not.toContain("shimx64.efi");
  expect(files.offered).toEqual(all);
  const shim = await readFile(join(await findShim(), "shimx64.efi"));
  expect(files.programs.get("shimx64.efi")?.equals(shim)).toBe(fault ? undefined : true);
  if (fault) expect(files.signed.amd64).toMatch(fault);
});
