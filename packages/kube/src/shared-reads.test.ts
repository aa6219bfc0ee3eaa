import { setImmediate } from "node:timers/promises";
import { expect, test } from "@jest/globals";
import { SharedReads } from "./shared-reads.ts";

test("callers share the next read, never one that has begun, and a failure ends with its read", async () => {
  const shared = new SharedReads();
  const reads = [];
  const read = () => reads[reads.push(Promise.withResolvers()) - 1].promise;

  const first = shared.read("any", read);
  const later = [shared.read("any", read), shared.read("any", read)];
  expect(reads).toHaveLength(1);
  reads[0].reject(new Error("timed out"));
  await expect(first).rejects.toThrow("timed out");
  await setImmediate();

  const last = shared.read("any", read);
  reads[1].resolve("second");
  expect(await Promise.all(later)).toEqual(["second", "second"]);
  await setImmediate();
  reads[2].resolve("third");
  expect(await last).toBe("third");

  void shared.read("any", read);
  void shared.read("other", read);
  expect(reads).toHaveLength(5);
});
