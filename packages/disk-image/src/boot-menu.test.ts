import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { parseGrubConfig, parseLoaderEntry } from "./boot-menu.ts";
import { type Files, findKernel, findLoader, placedInBootOrder } from "./index.ts";

const filesOf = (all: Record<string, string>): Files => ({
  list: (folder) =>
    Promise.resolve([
      ...new Set(
        Object.keys(all).flatMap((path) =>
          path.startsWith(`${folder}/`) ? path.slice(folder.length + 1).split("/", 1) : [],
        ),
      ),
    ]),
  text: (path) => Promise.resolve(all[path]),
  has: (path) => Promise.resolve(path in all),
  read: () => {
    throw new Error("Not read here.");
  },
});

const menu = (chosen: string, body: string) =>
  `if [ "\${next_entry}" ] ; then\n   set default="\${next_entry}"\nelse\n   set default="${chosen}"\nfi\n` +
  `menuentry 'Linux' --class os $menuentry_id_option 'simple' {\n\tinsmod ext2\n${body}\n}\n` +
  "menuentry 'Recovery' {\n\tlinux /boot/other single\n\tinitrd /boot/other.img\n}\n";

test.each([
  [
    "the first entry, with every initrd",
    menu("0", "\tlinux\t/boot/vmlinuz root=UUID=1 ro $vt_handoff\n\tinitrd\t/boot/ucode.img /boot/initrd.img"),
    { kernel: "/boot/vmlinuz", initrds: ["/boot/ucode.img", "/boot/initrd.img"], commandLine: "root=UUID=1 ro" },
  ],
  [
    "never another entry's initrd",
    menu("0", "linuxefi /vmlinuz ro"),
    { kernel: "/vmlinuz", initrds: [], commandLine: "ro" },
  ],
  ["nothing if another is the default", menu("1", "linux /vmlinuz ro"), undefined],
  ["nothing with a variable", menu("0", "linux /vmlinuz root=$dev"), undefined],
  ["nothing with quoting", menu("0", 'linux /vmlinuz "a b"'), undefined],
  ["nothing on another device", menu("0", "linux (hd0,2)/vmlinuz"), undefined],
  ["nothing for a hypervisor", menu("0", "multiboot2 /xen.gz"), undefined],
])("grub.cfg gives %s", (_, text, kernel) => {
  expect(parseGrubConfig(text)).toEqual(kernel);
});

test("a loader entry beats grub.cfg, if it is the only one and its files are there", async () => {
  const entry =
    "title Linux\nlinux /k\ninitrd /i $tuned_initrd\noptions root=LABEL=root\noptions quiet $tuned_params\n";
  const disk = {
    "/loader/entries/a.conf": entry,
    "/loader/entries/0-rescue.conf": "",
    "/grub2/grub.cfg": "blscfg",
    "/k": "",
  };
  expect(await findKernel(filesOf({ ...disk, "/i": "" }))).toEqual({
    kernel: "/k",
    initrds: ["/i"],
    commandLine: "root=LABEL=root quiet",
  });
  expect(await findKernel(filesOf(disk))).toBeUndefined();
  expect(await findKernel(filesOf({ ...disk, "/i": "", "/loader/entries/b.conf": entry }))).toBeUndefined();
  expect(parseLoaderEntry("linux /k\noptions $ignition_firstboot")).toBeUndefined();
});

test("whatever a menu says, what comes out is plain text", () => {
  const word = fc.oneof(
    fc.constantFrom("linux", "initrd", "options", "\n", "}", "\nmenuentry x {\n", "/k"),
    fc.string({ unit: "binary" }),
  );
  const property = fc.property(fc.array(word, { maxLength: 30 }), (words) => {
    for (const parse of [parseGrubConfig, parseLoaderEntry]) {
      const { kernel = "/", initrds = [], commandLine = "" } = parse(menu("0", `linux ${words.join(" ")}`)) ?? {};
      expect([kernel, ...initrds, commandLine].join(" ")).toMatch(/^\/[ !%&*-:<-[\]-~]*$/);
    }
  });
  fc.assert(property, { seed: 7 });
});

test("shim is preferred as the loader, then the fallback path, then a vendor's GRUB", async () => {
  const loaders = ["/EFI/debian/shimx64.efi", "/EFI/BOOT/BOOTX64.EFI", "/EFI/debian/grubx64.efi"];
  for (const [index, wanted] of [...loaders, undefined].entries()) {
    expect(await findLoader(filesOf(Object.fromEntries(loaders.slice(index).map((path) => [path, ""]))), "x64")).toBe(
      wanted,
    );
  }
});

test.each([
  ["first", 0x105, "first" as const, "0501" + "0100" + "0200"],
  ["behind the entry that the machine booted from", 0x105, { behind: 1 }, "0100" + "0501" + "0200"],
  ["last if that entry is not in the order", 0x105, { behind: 9 }, "0100" + "0200" + "0501"],
  ["once, if it was there", 2, "first" as const, "0200" + "0100"],
])("a boot entry goes %s", (_, entry, after, order) => {
  expect(placedInBootOrder(Buffer.from("01000200", "hex"), entry, after).toString("hex")).toBe(order);
});
