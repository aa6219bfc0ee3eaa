import type { ServerBinding } from "@ingot/api";
import { expect, test } from "@jest/globals";
import { lineFor, stepFor } from "./line.ts";

const ofClaim = {
  metadata: { name: "s1" },
  spec: { metalMachineRef: { kind: "ServerClaim", namespace: "team", name: "db" } },
} as ServerBinding;

test("a line is one line, names its claim, and has no field of ours and no secret from the machine", () => {
  const sent = { msg: "a\nb\u009b", cluster: "forged", machine: "forged", inner: { authToken: "x", url: "/?token=x" } };
  expect(lineFor(sent, ofClaim, undefined)).toBe(
    String.raw`{"msg":"a\nb\u009b","inner":{"authToken":"[redacted]","url":"/?token=[redacted]"},` +
      '"service":"machine","server_uuid":"s1","namespace":"team","server_claim":"db"}',
  );
});

test.each([
  [
    { msg: "up\n", "talos-level": "warn" },
    { detail: "up", warning: false },
  ],
  [
    { msg: "down", "talos-level": "error", "talos-service": "etcd" },
    { detail: "etcd: down", warning: true },
  ],
  [{ msg: { nested: true } }, undefined],
])("the timeline shows %j as %j", (object, step) => {
  expect(stepFor(object)).toEqual(step);
});
