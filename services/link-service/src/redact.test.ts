import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { errorForStatus, withoutSecrets } from "./redact.ts";

const key = Buffer.from("not a real key, but shaped like one!").toString("base64");

test.each([
  [
    "talos.config=http://a/configdata?token=x.y&uuid=1 quiet",
    "talos.config=http://a/configdata?token=[redacted]&uuid=1 quiet",
  ],
  ["pull from https://me:pw@mirror/x failed", "pull from https://[redacted]@mirror/x failed"],
  ['  password: "two words" next', "  password: [redacted] next"],
  ['{"secret":"x"}', '{"secret":[redacted]}'],
  ["join with abc123.0123456789abcdef", "join with [redacted]"],
  [`crt ${key} is bad`, "crt [redacted] is bad"],
  ["a -----BEGIN X-----\nabc\n-----END X----- b", "a [redacted] b"],
  ["mounted /var/lib/kubelet/pods/a585f404-8c9b-f0c4-985d-410b01bb6bbd", undefined],
])("a log line %j becomes %j", (text, expected = text) => {
  expect(withoutSecrets(text)).toBe(expected);
});

test.each([
  [
    "unknown keys found:\nmachine:\n  files:\n    - contents: |\n        my words\n",
    "unknown keys found: machine: files: contents:",
  ],
  [
    "yaml errors:\n  line 3: cannot unmarshal !!str `hunter2` into int",
    "yaml errors: line 3: cannot unmarshal !!str [redacted] into int",
  ],
  [
    '2 errors:\n\t* no disk "/dev/sdz"\n\t* bad name "a\\"b"\n\n',
    '2 errors: * no disk "/dev/sdz" * bad name [redacted]',
  ],
  ["the disk isn't there\u001b[2J", "the disk isn't there [2J"],
  [`bad ${"0f".repeat(16)}`, "bad [redacted]"],
])("an error %j becomes %j", (text, expected) => {
  expect(errorForStatus(text)).toBe(expected);
});

test("no quoted or YAML value reaches a status, which is one short line", () => {
  const tellsNothing = (before: string, after: string, length: number): void => {
    const value = JSON.stringify(`${before}canary${after}`);
    const told = errorForStatus(`bad value ${value}${" and so on".repeat(length)}\nmachine:\n  field: ${value}\n`);
    expect(told).not.toMatch(/canary|\p{Cc}/u);
    expect(told.length).toBeLessThanOrEqual(1000);
  };
  const text = fc.string({ unit: fc.constantFrom(..."\"'`\\\n: a/") });
  fc.assert(fc.property(text, text, fc.nat(200), tellsNothing), { seed: 4 });
});
