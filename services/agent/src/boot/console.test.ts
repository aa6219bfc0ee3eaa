import { expect, test } from "@jest/globals";
import { kernelRecords } from "./console.ts";

test("a message can neither start a record of its own nor steer a terminal", () => {
  expect(kernelRecords("disk\n<0>fake\x1b[2J")).toEqual(["<29>ingot: disk <0>fake [2J\n"]);
});

test("a long message is cut between characters into records that the kernel accepts", () => {
  const message = "𝒾".repeat(1000);
  const records = kernelRecords(message);
  expect(Math.max(...records.map((record) => Buffer.byteLength(record)))).toBeLessThan(976);
  expect(records.map((record) => record.slice("<29>ingot: ".length, -1).toWellFormed()).join("")).toBe(message);
});
