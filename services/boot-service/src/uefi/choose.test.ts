import { uefiPrograms } from "@ingot/api";
import { expect, test } from "@jest/globals";
import { chooseUefiProgram, type UefiFacts } from "./choose.ts";
import { Tries, tryOf } from "./tries.ts";

const installed = { secureBoot: true, isDueForDisk: true };

test.each<[string, Partial<UefiFacts>, string]>([
  ["a machine of which nothing is known", {}, "snp"],
  ["the same, with another default", { fleetDefault: "ipxe" }, "ipxe"],
  ["a Server that asks, whatever else is known", { asked: "ipxe", secureBoot: true, last: "ipxe-silent" }, "ipxe"],
  ["a Server with Secure Boot on", { secureBoot: true }, "shim"],
  ["the same, though its GRUB asked another replica", { secureBoot: true, last: "grub-silent" }, "shim"],
  ["the same, if GRUB keeps it from its disk", { secureBoot: true, last: "grub-silent", isDueForDisk: true }, "snp"],
  ["a machine that fetched iPXE and never ran it", { last: "ipxe-silent" }, "shim"],
  [
    "a Server without Secure Boot, whose iPXE may have asked another replica",
    { secureBoot: false, last: "ipxe-silent" },
    "snp",
  ],
  ["a Server on which Secure Boot has since been turned on", { secureBoot: false, last: "ipxe-refused" }, "shim"],
  [
    "the same, while it has a system to boot",
    { ...installed, secureBoot: false, last: "ipxe-refused", grubFindsIngot: true },
    "snp",
  ],
  ["an installed Server with Secure Boot on, whose GRUB might hang", installed, "snp"],
  ["the same, after a disc, which shows nothing of the site's DHCP", { ...installed, last: "disc-sent" }, "snp"],
  ["the same, if GRUB has been heard from it", { ...installed, last: "grub-heard" }, "shim"],
  ["the same, if GRUB needs nothing of the site", { ...installed, grubFindsIngot: true }, "shim"],
  ["the same, if its Server asks", { ...installed, asked: "shim" }, "shim"],
  ["the same, if the flag asks", { ...installed, fleetDefault: "shim" }, "shim"],
  ["a machine that came by a disc", { last: "disc-sent" }, "shim"],
  ["a machine that came through GRUB", { last: "grub-heard" }, "shim"],
  ["the same, once its inventory says that it need not", { last: "grub-heard", secureBoot: false }, "snp"],
  ["a machine whose GRUB never asked", { fleetDefault: "shim", last: "grub-silent" }, "snp"],
])("%s", (_, facts, program) => {
  const nothing = {
    asked: undefined,
    secureBoot: undefined,
    last: undefined,
    isDueForDisk: false,
    grubFindsIngot: false,
  };
  expect(chooseUefiProgram({ ...nothing, fleetDefault: "snp", ...facts }).program).toBe(program);
});

test("a try is forgotten when iPXE is heard, after an hour, or among too many", () => {
  const tries = new Tries();
  for (const mac of ["a", "b"]) tries.note(mac, "ipxe-silent", 0);
  tries.ipxeHeard("b");
  const recalled = [tries.lastOf("a", 3_599_999), tries.lastOf("a", 3_600_000), tries.lastOf("b", 0)];
  expect(recalled).toEqual(["ipxe-silent", undefined, undefined]);
  for (let index = 0; index < 65_536; index++) tries.note(String(index), "grub-heard", 0);
  expect([tries.lastOf("a", 0), tries.lastOf("4095", 0)]).toEqual([undefined, "grub-heard"]);
});

test("the timeline clears or confirms a silence, and leaves what was heard", () => {
  const after = (verdict: "answered" | "silenceConfirmed") =>
    (["ipxe-silent", "grub-silent", "grub-heard"] as const).map((last) => {
      const tries = new Tries();
      tries.note("a", last);
      tries[verdict]("a");
      return tries.lastOf("a");
    });
  expect(after("answered")).toEqual([undefined, undefined, "grub-heard"]);
  expect(after("silenceConfirmed")).toEqual(["ipxe-refused", "grub-silent", "grub-heard"]);
});

test("only a UEFI loader counts as a try", () => {
  const names = ["snp-arm64.efi", "ipxe.efi", "shimx64.efi", "grubaa64.efi", "undionly.kpxe", "autoexec.ipxe"];
  expect(names.map(tryOf)).toEqual(["ipxe-silent", "ipxe-silent", "grub-silent", "grub-silent", undefined, undefined]);
});

// uefiProgramFor relies on this, and does not work it out.
test("without a sign of Secure Boot, what a machine is to boot makes no difference", () => {
  for (const fleetDefault of uefiPrograms) {
    for (const secureBoot of [false, undefined]) {
      for (const grubFindsIngot of [false, true]) {
        const facts = { asked: undefined, last: undefined, fleetDefault, secureBoot, grubFindsIngot };
        const [due, notDue] = [true, false].map((isDueForDisk) => chooseUefiProgram({ ...facts, isDueForDisk }));
        expect(due).toEqual(notDue);
      }
    }
  }
});
