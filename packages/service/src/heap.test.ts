import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "@jest/globals";

// Objects that outlive collections are what makes the young generation grow.
const program = `
  import { getHeapSpaceStatistics } from "node:v8";
  import { restrainHeap } from ${JSON.stringify(join(import.meta.dirname, "heap.ts"))};
  restrainHeap();
  const kept = [];
  let most = 0;
  for (let turn = 0; turn < 400; turn++) {
    kept.push(Array.from({ length: 100 }, () => Array(200).fill(turn)));
    await new Promise(setImmediate);
    most = Math.max(most, getHeapSpaceStatistics().find((space) => space.space_name === "new_space").space_size);
  }
  console.log(Math.round(most / 2 ** 20));`;

async function youngMiB(options: string): Promise<number> {
  const env = { ...process.env, NODE_OPTIONS: options };
  const { stdout } = await promisify(execFile)(process.execPath, ["--input-type=module", "--eval", program], { env });
  return Number(stdout);
}

test("the young generation stops at 32 MiB, unless Node was given a size", async () => {
  expect(await youngMiB("")).toBeLessThanOrEqual(32);
  expect(await youngMiB("--max-semi-space-size=32")).toBe(64);
});
