import { expect, test } from "@jest/globals";
import { attestationTerms } from "./attestation.ts";
import { type Credential, decideConfig } from "./config.ts";
import { after, machine, sample, uid } from "./machine.fixture.ts";
import { decideOrder } from "./orders.ts";

const attestation = { policies: [{ verifier: "tpm" as const }] };
const token = { kind: "token", uid, allocation: "a1" } as const;

test.each<[string, Credential, string]>([
  ["a UUID", { kind: "uuid" }, "needs-token"],
  ["an old token", { kind: "old-token", allocation: "a1" }, "closed"],
  ["a token that was given before the policy", token, "closed"],
  ["a token that met other terms", { ...token, attested: "a" }, "closed"],
  [
    "a token that came by attestation",
    { ...token, attested: attestationTerms(machine({ records: { attestation } })) },
    "open",
  ],
])("with --config-auth=none, on an allocation from Sidero, %s is %j: %s", (_, credential, kind) => {
  const adopted = machine({ records: { attestation, holder: { ...sample.holder, tokenless: true } }, binding: {} });
  expect(decideConfig(adopted, credential, { now: after(0), open: true }).kind).toBe(kind);
});

test("a session must prove itself again when the Server's key is changed", () => {
  const wiping = (endorsementKey: string) =>
    machine({ records: { attestation, wipe: sample.wipe }, spec: { identity: { endorsementKey } } });
  const met = attestationTerms(wiping("one"));
  expect([decideOrder(wiping("one"), "", false, met).kind, decideOrder(wiping("two"), "", false, met).kind]).toEqual([
    "wipe",
    "prove",
  ]);
});

test.each([
  ["Released", "prove"],
  ["Requested", "wipe"],
] as const)("a wipe that is %s, after an owner who had a policy, starts with the order to %s", (cause, kind) => {
  const records = {
    attestation: { policies: [], owners: attestation.policies },
    holder: sample.holder,
    wipe: { ...sample.wipe, cause, allocation: "a1" },
  };
  expect(decideOrder(machine({ records }), "a1").kind).toBe(kind);
});

test("a damaged record of policies asks for more, not less", () => {
  const damaged = machine({ annotations: { "records.ingot.dev/attestation": "{" }, records: { wipe: sample.wipe } });
  expect(decideOrder(damaged, "")).toMatchObject({ kind: "prove", verifiers: ["tpm", "machineKey"] });
});
