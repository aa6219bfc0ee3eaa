import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { findIpxe } from "@ingot/local-cluster";
import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { autoexecName, withScript } from "./embed.ts";

// That firmware really runs the script is shown by the lab suite `ipxe`.
const script = "#!ipxe\nchain http://192.0.2.1:8081/ipxe\n";
const builds = ["undionly.kpxe", "snponly.efi", "ipxe.efi"];
const read = async (name: string) => readFile(join(await findIpxe(), name));

test.each(builds)("%s gets the script, unless it would fetch it by itself", async (name) => {
  const program = await read(name);
  const patched = withScript(program, script)!;
  expect(program.equals(await read(name))).toBe(true);
  const fetchesIt = program.includes(autoexecName) || program.includes(autoexecName, 0, "utf16le");
  expect([patched.includes(script), patched === program]).toEqual([!fetchesIt, fetchesIt]);
});

test("a BIOS build is told where in memory its script is", async () => {
  const program = await read("undionly.kpxe");
  const patched = withScript(program, script)!;
  const changed = [...program.keys()].filter((index) => program[index] !== patched[index]);
  expect(changed.at(-1)! - changed[0]).toBeLessThan(4);
  const addresses = [0, 1, 2, 3].map((back) => patched.readUInt32LE(changed[0] - back));
  expect(addresses).toContain(0x7c00 + patched.indexOf(`${script}\0`));
});

test.each(builds)("%s is not given a second script", async (name) => {
  const program = await read(name);
  const patched = withScript(program, script)!;
  expect(withScript(patched, script)).toBe(patched === program ? program : undefined);
});

test("a signed program is left alone, since a change would void its signature", async () => {
  const program = await read("snponly.efi");
  program.writeUInt32LE(8, program.readUInt32LE(0x3c) + 24 + 112 + 4 * 8 + 4);
  expect(withScript(program, script) ?? program).toBe(program);
});

test.each(builds.slice(0, 2))("%s with a damaged header or cut short gets the whole script or none", async (name) => {
  const whole = await read(name);
  const damage = fc.array(fc.tuple(fc.nat(0x2ff), fc.nat(255)), { maxLength: 4 });
  await fc.assert(
    fc.property(damage, fc.option(fc.nat(whole.length), { freq: 2 }), (changes, length) => {
      const program = Buffer.from(whole.subarray(0, length ?? undefined));
      for (const [offset, byte] of changes) program[offset] = byte;
      const patched = withScript(program, script);
      expect(!patched || patched === program || patched.includes(script)).toBe(true);
    }),
    { seed: 2019, numRuns: 100 },
  );
});
