import { expect, test } from "@jest/globals";
import { BootProofs } from "./boot-proofs.ts";

test("each allocation's boot is due, and due again after a restart, but not for every request", () => {
  const proofs = new BootProofs();
  const asked = [proofs.isDue("a", 0), proofs.isDue("b", 1), proofs.isDue("a", 9999), proofs.isDue("a", 10_000)];
  expect(asked).toEqual([true, true, false, true]);
});
