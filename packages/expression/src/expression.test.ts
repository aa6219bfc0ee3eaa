import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import type { Hardware } from "@ingot/api";
import * as fc from "fast-check";
import { compileExpression, type Subject } from "./index.ts";
import { types, variables } from "./view.ts";

const nvme = { type: "NVMe", size: 1_920_383_410_176, productName: "PM9A3", firmwareVersion: "GDC5902Q" };
const hardware: Hardware = {
  system: { manufacturer: "Dell Inc.", productName: "PowerEdge R750", serialNumber: "7XK2M93" },
  compute: { processors: Array(2).fill({ productName: "Intel(R) Xeon(R) Gold 6338", coreCount: 32, threadCount: 64 }) },
  memory: { modules: Array(8).fill({ size: 32_768, type: "DDR4" }) },
  storage: {
    devices: [nvme, nvme, { type: "HDD", size: 1e9, unusable: "VirtualMedia" }, { type: "SSD", size: 480e9 }],
  },
  network: {
    interfaces: [
      { speed: 25_000, lldp: { systemName: "rack7-a", portId: "Ethernet12", vlan: 40 } },
      { speed: 25_000, lldp: { systemName: "rack7-b", portId: "Ethernet12" } },
      {},
    ],
  },
  pciDevices: [{ class: "0200", vendorId: "15b3", driver: "mlx5_core" }],
  gpus: Array(4).fill({ vendor: "nvidia", vendorId: "10de", deviceId: "2330" }),
  firmware: { bootMode: "uefi", secureBoot: true, biosVersion: "1.13.2" },
  tpm: { version: "2.0" },
};
const big: Subject = { metadata: { name: "big", labels: { zone: "east" } }, spec: { hardware } };
const unknown: Subject = { metadata: { name: "unknown" }, spec: {} };
const withDisks = (count: number): Subject => ({
  ...big,
  spec: { hardware: { storage: { devices: Array(count).fill(nvme) } } },
});

const page = readFileSync(join(import.meta.dirname, "../../../docs/inventory.md"), "utf8");
const examples = (/```cel\n([^`]+)```/.exec(page)?.[1] ?? "").trim().split("\n\n");

test.each(examples)("the manual's example holds for a big machine, and not for one unknown: %s", (source) => {
  const expression = compileExpression(source);
  expect([expression.test(big), expression.test(unknown)]).toEqual([true, false]);
});

test("the manual names every variable, with its fields", () => {
  for (const [name, type] of Object.entries(variables)) {
    const row = page.split("\n").findLast((line) => new RegExp(`^\\| [^|]*\`${name}\``).test(line));
    const fields = Object.keys(types[type.replace(/list<|>/g, "")]?.fields ?? {});
    for (const word of [name, ...fields]) expect(row).toContain(`\`${word}\``);
  }
});

test.each([
  'name == "unknown" && system.vendor == "" && cpu.cores == 0 && memory.gib == 0 && disks == [] && size(gpus) == 0',
  '!tpm.present && !firmware.secureBoot && firmware.bootMode == ""',
  'labels["zone"] == "" && labels.constructor == "" && !("zone" in labels)',
])("what is absent is zero: %s", (source) => {
  expect(compileExpression(source).test(unknown)).toBe(true);
});

test.each([
  "(1 + 2) * 3 == 9 && 1 - (2 - 3) == 2 && -(1) == -1 && !(true && false) && 7 % 4 == 3 && 1.5 < 2.0",
  String.raw`'a"b' == "a\"b" && r"\d" == "\\d" && """x""" == ("x") && b"a" != b"b"`,
  '(cpu.cores > 1 ? "many" : "one") == "many" && {"a": 1}["a"] == 1 && cpu["cores"] == 64',
  'size(disks) == 3 && size(hdd) == 0 && ssd[0].gb == 480 && ssd[0].gib == 447 && ssd[0].type == "ssd"',
  'disks.map(d, d.gb > 1000, d.model) == ["PM9A3", "PM9A3"] && nics.exists_one(n, n.vlan == 40)',
  'labels.exists(key, key.startsWith("zo")) && int(firmware.biosVersion.split(".")[1]) >= 13',
  'system.model.matches("(?i)^poweredge r[[:digit:]]+$") && !system.model.matches("R6")',
  Array(120).fill("true").join(" && "),
])("keeps CEL's meaning: %s", (source) => {
  expect(compileExpression(source).test(big)).toBe(true);
});

test.each([
  ["memory.gib >=", /^line 1, column 14: Unexpected token/],
  ["cpu.cores > 1 &&\n  memory.gb > 1", /^line 2, column 10: There is no field gb$/],
  ["ram > 1", /Unknown variable: ram/],
  ['memory.gib >= "256"', /no such overload: int >= string/],
  ["disks.filter(d, true).exists(d, d.size > 1)", /There is no field size/],
  ["memory.gib", /must be true or false, but is of type int/],
  ["has(tpm.version)", /always there/],
  ["dyn(cpu).nothing", /no function dyn/],
  ["cel.bind(x, true, x)", /no function bind/],
  ["metered(true)", /no function metered/],
  ["name.matches(system.model)", /column 14: matches takes a pattern in quotes/],
  ['name.matches("(?=a)")', /not valid RE2/],
  ['name.matches("(a{30}){30}")', /repeats too much/],
  [`name.matches("${"a".repeat(257)}")`, /longer than 256/],
  ["ssd.all(a, ssd.all(b, ssd.all(c, ssd.all(d, true))))", /column 34: Loops are nested more than 3 deep/],
  [`${"(".repeat(40)}true${")".repeat(40)}`, /maxDepth/],
  [`${"!".repeat(2000)}true`, /maxDepth|maxAstNodes/],
  [`${"1+".repeat(300)}1 > 0`, /maxAstNodes/],
  [`name == "${"x".repeat(2048)}"`, /longer than 2048/],
])("refuses case %#", (source, fault) => {
  const expression = compileExpression(source);
  expect(expression.fault).toMatch(fault);
  expect(expression.test(big)).toEqual({ failure: expression.fault });
});

test("an expression can fail for one machine and hold for the next", () => {
  const expression = compileExpression("nvme[1].gb > 1000");
  expect(expression.test(unknown)).toEqual({ failure: expect.stringContaining("out of bounds") });
  expect(expression.test(big)).toBe(true);
  expect(compileExpression("nvme[1].gb > 1000")).toBe(expression);
});

test.each([
  ["nested loops", "disks.all(a, disks.all(b, disks.all(c, a.gb == c.gb)))"],
  ["loops whose failure is swallowed", "disks.exists(a, disks.exists(b, disks.exists(c, false))) || true"],
  ["text that doubles", `size([name]${".map(s, s + s)".repeat(28)}[0]) > 0`],
  ["lists that double", `size([1]${".map(s, [s, s])".repeat(28)}) > 0`],
  ["maps that double", `size([1]${".map(s, {1: s, 2: s})".repeat(28)}) > 0`],
  ["a pattern on long text", `disks.all(d, !"${"a".repeat(1000)}".matches("a{400}b"))`],
])("stops %s at the cost limit", (_, source) => {
  expect(compileExpression(source).test(withDisks(256))).toEqual({ failure: expect.stringContaining("10000 steps") });
});

test("the limit leaves room for a loop over the most disks, and for comparing each of 24 with each", () => {
  expect(compileExpression('disks.all(d, d.gb > 900 && d.model.matches("^PM"))').test(withDisks(256))).toBe(true);
  expect(compileExpression("disks.all(a, disks.all(b, a.gb == b.gb))").test(withDisks(24))).toBe(true);
});

test("a pattern that would backtrack for years is answered", () => {
  expect(compileExpression(`"${"a".repeat(200)}!".matches("^(a+)+$")`).test(big)).toBe(false);
});

test("damaged expressions are refused or answered, in one printable line", async () => {
  const edit = fc.tuple(
    fc.constantFrom(...examples),
    fc.nat(150),
    fc.nat(5),
    fc.string({ unit: "binary-ascii", maxLength: 3 }),
  );
  const isHarmless = fc.property(edit, ([source, at, cut, insert]) => {
    const verdict = compileExpression(source.slice(0, at) + insert + source.slice(at + cut)).test(big);
    return typeof verdict === "boolean" || /^\P{Cc}{1,330}$/u.test(verdict.failure);
  });
  await fc.assert(isHarmless, { seed: 5, numRuns: 300 });
});
