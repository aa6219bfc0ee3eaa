import { agentCommandLine, environmentCommandLine, KernelArgsError } from "@ingot/lifecycle";
import { describe, expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { bootstrapScript, kernelScript } from "./scripts.ts";

const variables = { uuid: "U", mac: "52:54:00:00:00:01", serial: 'a b"${x}', hostname: "node-1", domain: "" };
const line = (args: string[], hasInitrd = true, more = {}) =>
  environmentCommandLine({ args, hasInitrd, variables, config: undefined, ...more });

describe("an Environment's arguments", () => {
  test.each([
    ["gain the initrd's name", ["quiet"], true, "quiet initrd=initramfs.xz"],
    ["keep that name in its place", ["initrd=initramfs.xz", "quiet"], true, "initrd=initramfs.xz quiet"],
    ["lose a name that UEFI would not find", ["initrd=other.img"], true, "initrd=initramfs.xz"],
    ["name no initrd if there is none", ["initrd=initramfs.xz", "quiet"], false, "quiet"],
    ["keep what is for init last", ["quiet -- single"], true, "quiet initrd=initramfs.xz -- single"],
    ["keep quotes", ['dyndbg="a initrd=b"'], true, 'dyndbg="a initrd=b" initrd=initramfs.xz'],
    ["may have syntax inside a word", ["ds=nocloud;s=http://a/?b&&c#d$e"], false, "ds=nocloud;s=http://a/?b&&c#d$e"],
    ["have the machine filled in", ["a=${uuid}/${mac}/${hostname}"], false, "a=U/52:54:00:00:00:01/node-1"],
    ["keep a machine's text in its word", ["a=${serial}"], false, "a=a%20b%22%24%7Bx%7D"],
    ["leave addresses to iPXE", ["ip=${ip}:${net0/mac:hexhyp}"], false, "ip=${ip}:${net0/mac:hexhyp}"],
  ])("%s", (_, args, hasInitrd, expected) => {
    expect(line(args, hasInitrd)).toBe(expected);
  });

  test("keep their own config URL", () => {
    const config = { metadata: "m:1", token: "T" };
    expect(line(["talos.config=none"], false, { config })).toBe(
      "talos.config=none ingot.config=http://m:1/configdata?token=T ingot.installed=http://m:1/installed?token=T",
    );
  });

  test.each([
    "a\nshell",
    "a\rb",
    "a\tb",
    "a\0",
    "é",
    "x=${asset}",
    "|${ip}|",
    "$${domain}{asset}",
    "||",
    "a && b",
    "a ;",
    "#a",
    "a #",
    "a\\",
    'a="b',
  ])("are refused for %j, which the message does not repeat", (arg) => {
    expect(() => line(["secret", arg])).toThrow(/^Kernel argument 2 has (?!.*secret)/);
  });

  test("are refused when the kernel would cut them off", () => {
    expect(line(["a".repeat(2039)], false)).toHaveLength(2039);
    expect(() => line(["a".repeat(2040)], false)).toThrow("only 2039 fit");
    expect(() => line(["a".repeat(2030) + "${ip}"], false)).toThrow("only 2039 fit");
  });

  test("never become iPXE syntax, in any combination", async () => {
    const piece = fc.constantFrom(
      "a",
      "=",
      " ",
      '"',
      "$",
      "{",
      "}",
      "|",
      "&",
      ";",
      "#",
      "\\",
      "\n",
      "--",
      "initrd=",
      "${serial}",
      "${domain}",
    );
    const arg = fc.array(piece, { maxLength: 5 }).map((pieces) => pieces.join(""));
    let accepted = 0;
    await fc.assert(
      fc.property(fc.array(arg, { minLength: 1, maxLength: 3 }), (args) => {
        let script: string;
        try {
          script = kernelScript({ name: "e", commandLine: line(args, false), hasInitrd: false });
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

describe("Talos's arguments", () => {
  const services = {
    config: { metadata: "m:1", token: "SECRET" },
    link: { apiUrl: "grpc://m:1?jointoken=SECRET", events: "[fd00::1]:4002", logs: "[fd00::1]:4001" },
    aliases: { config: ["boot.example:80"], link: ["boot.example:80"] },
  };
  const words = (args: string[], more = {}) =>
    line(args, false, { ...services, ...more })
      .split(" ")
      .filter((word) => !word.startsWith("ingot."));
  const sinks = ["talos.logging.kernel=tcp://[fd00::1]:4001", "talos.events.sink=[fd00::1]:4002"];

  test("are added in Sidero's order, each unless its key is there", () => {
    const added = [
      "talos.config=http://m:1/configdata?token=SECRET&uuid=",
      "siderolink.api=grpc://m:1?jointoken=SECRET",
    ];
    expect(words([])).toEqual([...added, ...sinks]);
    expect(words(["talos.events.sink="])).toEqual(["talos.events.sink=", ...added, sinks[0]]);
  });

  test("carry no token for a machine that may have none", () => {
    const own = "talos.config=http://m:1/configdata?uuid=";
    expect(words([own], { config: undefined, link: { ...services.link, apiUrl: undefined } })).toEqual([own, ...sinks]);
  });

  test.each([
    ["talos.config=http://m:1/configdata?uuid=", "talos.config=http://m:1/configdata?token=SECRET&uuid="],
    ['talos.config="http://m:1/configdata?uuid=${uuid}"', "talos.config=http://m:1/configdata?token=SECRET&uuid=U"],
    ["talos.config=http://Boot.example/configdata", "talos.config=http://Boot.example/configdata?token=SECRET"],
    ["siderolink.api=m:1", "siderolink.api=grpc://m:1?jointoken=SECRET"],
    ["siderolink.api=grpc://boot.example:80/?a=b", "siderolink.api=grpc://boot.example:80?jointoken=SECRET&a=b"],
  ])("a user's own %s points at Ingot, and gets the token", (own, expected) => {
    expect(words([own])[0]).toBe(expected);
  });

  test.each([
    "talos.config=http://m:2/configdata?uuid=",
    "talos.config=http://m:1@elsewhere.example/configdata",
    "talos.config=http://boot.example.org/configdata",
    "talos.config=http://elsewhere.example/?to=http://m:1/configdata",
    "talos.config=http://m:1/other",
    "talos.config=http://${next-server}:1/configdata",
    "talos.config=http://m:1/configdata?token=mine",
    "siderolink.api=https://omni.example?jointoken=theirs",
    "siderolink.api=m:12",
  ])("a user's own %s is left as it is", (own) => {
    expect(words([own]).filter((word) => word.startsWith(own.split("=")[0]))).toEqual([own]);
  });
});

test("an extra agent argument replaces every built-in value of its key", () => {
  const extra = ["console=ttyS1,115200", "debug=${hostname}"];
  const words = agentCommandLine({
    mac: "",
    endpoint: "e",
    api: "a",
    pins: ["p", "q"],
    token: "T",
    extra,
    variables,
  }).split(" ");
  expect(words.filter((word) => /^(console=|debug|ingot.pins)/.test(word))).toEqual([
    "ingot.pins=p,q",
    extra[0],
    "debug=node-1",
  ]);
});

test("the bootstrap script stays under 1,000 bytes with the longest host name", () => {
  expect(bootstrapScript(`http://${"h".repeat(253)}:65535`, { builtIn: true }).length).toBeLessThan(1000);
});
