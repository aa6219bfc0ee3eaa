import { agentCommandLine, environmentCommandLine, KernelArgsError } from "@ingot/lifecycle";
import { describe, expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { bootstrapScript, kernelScript } from "./scripts.ts";

const line = (args: string[], hasInitrd = true) => environmentCommandLine({ args, hasInitrd, config: undefined });

describe("an Environment's arguments", () => {
  test.each([
    ["gain the initrd's name", ["quiet"], true, "quiet initrd=initramfs.xz"],
    ["keep that name in its place", ["initrd=initramfs.xz", "quiet"], true, "initrd=initramfs.xz quiet"],
    ["lose a name that UEFI would not find", ["initrd=other.img"], true, "initrd=initramfs.xz"],
    ["name no initrd if there is none", ["initrd=initramfs.xz", "quiet"], false, "quiet"],
    ["keep what is for init last", ["quiet -- single"], true, "quiet initrd=initramfs.xz -- single"],
    ["keep quotes", ['dyndbg="a initrd=b"'], true, 'dyndbg="a initrd=b" initrd=initramfs.xz'],
    ["may have syntax inside a word", ["ds=nocloud;s=http://a/?b&&c#d$e"], false, "ds=nocloud;s=http://a/?b&&c#d$e"],
  ])("%s", (_, args, hasInitrd, expected) => {
    expect(line(args, hasInitrd)).toBe(expected);
  });

  test("keep their own config URL", () => {
    const config = { metadata: "m:1", token: "T" };
    expect(environmentCommandLine({ args: ["talos.config=none"], hasInitrd: false, config })).toBe(
      "talos.config=none ingot.config=http://m:1/configdata?token=T ingot.installed=http://m:1/installed?token=T",
    );
  });

  test.each(["a\nshell", "a\rb", "a\tb", "a\0", "é", "x=${uuid}", "||", "a && b", "a ;", "#a", "a #", "a\\", 'a="b'])(
    "are refused for %j, which the message does not repeat",
    (arg) => {
      expect(() => line(["secret", arg])).toThrow(/^Kernel argument 2 has (?!.*secret)/);
    },
  );

  test("are refused when the kernel would cut them off", () => {
    expect(line(["a".repeat(2039)], false)).toHaveLength(2039);
    expect(() => line(["a".repeat(2040)], false)).toThrow("only 2039 fit");
  });

  test("never become iPXE syntax, in any combination", async () => {
    const piece = fc.constantFrom("a", "=", " ", '"', "$", "{", "}", "|", "&", ";", "#", "\\", "\n", "--", "initrd=");
    const arg = fc.array(piece, { maxLength: 5 }).map((pieces) => pieces.join(""));
    let accepted = 0;
    await fc.assert(
      fc.property(fc.array(arg, { minLength: 1, maxLength: 3 }), (args) => {
        let script: string;
        try {
          script = kernelScript("e", line(args, false), false);
        } catch (error) {
          expect(error).toBeInstanceOf(KernelArgsError);
          return;
        }
        accepted++;
        const [, kernel, ...rest] = script.split("\n");
        expect(rest).toEqual(["boot", ""]);
        expect(kernel.split(" ").filter((word) => /^(\|\||&&|;)$|^#|\$\{|\\$/.test(word))).toEqual([]);
      }),
      { seed: 2019, numRuns: 3000 },
    );
    expect(accepted).toBeGreaterThan(500);
  });
});

test("an extra agent argument replaces every built-in value of its key", () => {
  const extra = ["console=ttyS1,115200", "debug"];
  const words = agentCommandLine({ mac: "", endpoint: "e", api: "a", pins: ["p", "q"], token: "T", extra }).split(" ");
  expect(words.filter((word) => /^(console=|debug|ingot.pins)/.test(word))).toEqual(["ingot.pins=p,q", ...extra]);
});

test("the bootstrap script stays under 1,000 bytes with the longest host name", () => {
  expect(bootstrapScript(`http://${"h".repeat(253)}:65535`).length).toBeLessThan(1000);
});
