import { execFileSync } from "node:child_process";
import { checkedArgs, KernelArgsError } from "@ingot/lifecycle";
import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { kernelConfig, quoted } from "./kernel-config.ts";

const settings = { mac: "52:54:00:00:00:01", ip: "10.0.0.5", dns: "", buildarch: "x86_64" };
const configOf = (commandLine: string) => kernelConfig({ kernel: "/k", initrd: "/i", commandLine, settings });

/** GRUB quotes as the shell does, so a shell that we did not write says which commands each config would run. */
function commandsOf(configs: string[]): string[][][] {
  const commands = ["linux", "initrd", "boot"].map((name) => `${name}() { printf '%s\\001' ${name} "$@"; echo; }\n`);
  const input = commands.join("") + configs.map((config) => `${config}printf '\\002'\n`).join("");
  const output = execFileSync("/bin/sh", { input, encoding: "utf8", env: { PATH: "/nonexistent" } });
  const split = (text: string, end: string) => text.split(end).slice(0, -1);
  return split(output, "\x02").map((each) => split(each, "\n").map((line) => split(line, "\x01")));
}

test("starts the kernel only once it and its initrd have loaded, and does not name the initrd", () => {
  expect(configOf('quiet initrd=initramfs.xz a="b c" d="e" -- initrd=x')).toBe(
    "if linux '/k' 'quiet' 'a=b c' 'd=e' '--' 'initrd=x'; then\n  if initrd '/i'; then\n    boot\n  fi\nfi\n",
  );
});

test("fills in what iPXE would have", () => {
  expect(configOf("m=${net0/mac:hexhyp},${mac:hexraw},${netX/mac} ip=${ip}:${dns} a=${buildarch}")).toContain(
    "'m=52-54-00-00-00-01,525400000001,52:54:00:00:00:01' 'ip=10.0.0.5:' 'a=x86_64';",
  );
});

test.each([
  ["a=${net1/mac}", /only iPXE can fill in/],
  ["a=${gateway}", /only iPXE can fill in.*mac, ip, dns, buildarch/],
  ["a=${constructor}", /only iPXE can fill in/],
  ["a=it's", /cannot pass that on unchanged/],
  ["a=b\\c", /cannot pass that on unchanged/],
  ['a=b"c d"e', /cannot pass that on unchanged/],
  ["a=b\nreboot", /cannot pass that on unchanged/],
  [`a=${"x".repeat(2032)}`, /2048 characters/],
])("refuses %j", (commandLine, message) => {
  expect(() => configOf(commandLine)).toThrow(message);
});

test("whatever the arguments, they are refused or reach the kernel as the same words", async () => {
  const piece = fc.constantFrom(..."'\"\\ $;&|#*?(){}[]<>=`~!a".split(""), "$root", "$(boot)", "; boot", "a=", '"b c"');
  const lines = await fc.sample(fc.string({ unit: piece, minLength: 1, maxLength: 8 }), { seed: 5, numRuns: 3000 });
  const accepted = lines.flatMap((line) => {
    try {
      return [{ line, config: configOf(checkedArgs([line]).join(" ")) }];
    } catch (error) {
      if (error instanceof KernelArgsError) return [];
      throw error;
    }
  });
  expect(accepted.length).toBeGreaterThan(500);
  const wordsOf = (line: string) => (line.match(/(?:[^ "]|"[^"]*")+/g) ?? []).map((word) => word.replaceAll('"', ""));
  expect(commandsOf(accepted.map(({ config }) => config))).toEqual(
    accepted.map(({ line }) => [["linux", "/k", ...wordsOf(line)], ["initrd", "/i"], ["boot"]]),
  );
});

test("any message stays one word", async () => {
  const texts = await fc.sample(fc.string({ unit: fc.constantFrom(..."'\"\\\n $;a") }), { seed: 5, numRuns: 300 });
  expect(commandsOf(texts.map((text) => `boot ${quoted(text)}\n`))).toEqual(
    texts.map((text) => [["boot", text.replaceAll("\n", "?")]]),
  );
});
