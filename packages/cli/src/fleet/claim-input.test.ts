import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { publicKeysIn, rootDeviceIn } from "./claim-input.ts";

const key = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5 me";

test("keys are read as an editor saves them", () => {
  expect(publicKeysIn(`\ufeff# mine\r\n\r\n ${key} \r\nno-pty ${key}`, "keys")).toEqual([key, `no-pty ${key}`]);
});

test("a line that is no key is named, and never quoted", () => {
  fc.assert(
    fc.property(fc.base64String({ minLength: 8 }), (secret) => {
      const message = "Cannot use --ssh-key id: line 2 is no public key. Give a file such as ~/.ssh/id_ed25519.pub.";
      expect(() => publicKeysIn(`${key}\n${secret}`, "id")).toThrow(new Error(message));
    }),
    { seed: 1 },
  );
});

test("sizes are numbers, and the rest is text", () => {
  expect(rootDeviceIn(["serialNumber=0012", "minSizeGiB=100"])).toEqual({ serialNumber: "0012", minSizeGiB: 100 });
});

test.each(["serial=1", "minSizeGiB=1T", "type=", "NVMe"])("the root device %s is refused", (pair) => {
  expect(() => rootDeviceIn([pair])).toThrow("Write KEY=TEXT");
});
