import { expect, test } from "@jest/globals";
import { helpText, parseFlags } from "./command-line.ts";
import { commonFlags } from "./common-flags.ts";
import { flag } from "./flags.ts";

const description = "Text.";
const flags = {
  apiEndpoint: flag.string({ description, env: ["API_ENDPOINT"] }),
  wipe: flag.boolean({ description }),
  tries: flag.integer({ description, min: 1, max: 9, default: 3 }),
  chance: flag.probability({ description }),
  wait: flag.duration({ description, default: "20m" }),
  poll: flag.duration({ description, min: "1s" }),
  method: flag.enum({ description, values: ["uefi", "bios"] }),
  listen: flag.hostPort({ description }),
  bind: flag.ip({ description }),
  kernelUrl: flag.url({ description }),
  pin: flag.integer({ description, secret: true }),
  quoting: flag.custom({
    description,
    parse(text) {
      throw new Error(`${text} is no good`);
    },
  }),
  natsUrl: commonFlags.natsUrl,
  namespace: commonFlags.namespace,
};
const parse = (line: string, env = {}) => parseFlags(flags, line.split(" ").filter(Boolean), env);

test.each([
  ["", { apiEndpoint: undefined, wipe: false, tries: 3, wait: 1_200_000, natsUrl: "" }],
  ["--wipe --tries 9", { wipe: true, tries: 9 }],
  ["--wipe --wipe=false", { wipe: false }],
  ["--api-endpoint=a=b", { apiEndpoint: "a=b" }],
  ["--chance=.25 --method bios", { chance: 0.25, method: "bios" }],
  ["--wait=1h30m0.5s --poll=1500000us", { wait: 5_400_500, poll: 1500 }],
  ["--wait=0", { wait: 0 }],
  ["--listen=:80", { listen: { host: "", port: 80 } }],
  ["--listen=[::1]:80", { listen: { host: "::1", port: 80 } }],
  ["--kernel-url=", { kernelUrl: undefined }],
  ["--nats-url=nats://a:4222,b:4222", { natsUrl: "nats://a:4222,b:4222" }],
])("reads %j", (line, values) => {
  expect(parse(line)).toMatchObject(values);
});

test("an argument outranks the INGOT_ variable, which outranks other names; empty variables are unset", () => {
  const env = { INGOT_API_ENDPOINT: "ingot", API_ENDPOINT: "extra" };
  expect(parse("--api-endpoint=argument", env).apiEndpoint).toBe("argument");
  expect(parse("", env).apiEndpoint).toBe("ingot");
  expect(parse("", { ...env, INGOT_API_ENDPOINT: "", INGOT_TRIES: "" })).toMatchObject({
    apiEndpoint: "extra",
    tries: 3,
  });
});

test.each([
  ["--nope=hunter2", 'Unknown flag "--nope". Run with --help for the list.'],
  ["--wipe false", "Unexpected argument after --wipe. Write each flag as --name=value."],
  ["--tries", "--tries needs a value. Write --tries=N."],
  ["--api-endpoint --wipe", "--api-endpoint needs a value. Write --api-endpoint=TEXT."],
  ["--wipe=yes", 'Invalid value "yes" for --wipe: expected true or false.'],
  ["--tries=0", 'Invalid value "0" for --tries: expected a whole number from 1 to 9.'],
  ["--chance=1.1", 'Invalid value "1.1" for --chance: expected a probability from 0 to 1.'],
  ["--poll=5ms", 'Invalid value "5ms" for --poll: expected a duration of at least 1s.'],
  ["--method=\x1b[2J", 'Invalid value "\\u001b[2J" for --method: expected one of uefi, bios.'],
  ["--pin=hunter2", "Invalid value (hidden) for --pin: expected a whole number of at least 0."],
  ["--quoting=x://me:hunter2@h", 'Invalid value "x://***@h" for --quoting: *** is no good.'],
  [
    "--kernel-url=ftp://me:hun/t@r2@host/k?sig=hunter2",
    'Invalid value "ftp://***@host/k?***" for --kernel-url: expected a URL that starts with http:// or https://.',
  ],
])("refuses %j", (line, message) => {
  expect(() => parse(line)).toThrow(new Error(message));
});

test.each([
  ...["20", "-1s", "1d", "1s2", "s", "", `${"9".repeat(20)}h`].map((text) => `--wait=${text}`),
  ...["1.5", "0x2", "1e0", ""].map((text) => `--tries=${text}`),
  ...["host", "::1:80", "[host]:80", "a:65536"].map((text) => `--listen=${text}`),
  ...["--bind=10.1", "--kernel-url=/k", "--nats-url=http://a", "--namespace=A/b"],
])("refuses %s", (line) => {
  expect(() => parse(line)).toThrow(/^Invalid value .* expected /);
});

test("a message names the variable that a bad value came from, or that could supply a missing one", () => {
  expect(() => parse("", { INGOT_TRIES: "x" })).toThrow('"x" for --tries (from INGOT_TRIES)');
  expect(() => parseFlags({ host: flag.string({ description, required: true, env: ["HOST"] }) }, [], {})).toThrow(
    "--host is required. Pass it, or set INGOT_HOST or HOST.",
  );
});

test("help", () => {
  const { apiEndpoint, wipe, method } = flags;
  expect(helpText("ingot-x", "Does x.", { apiEndpoint, wipe, method: { ...method, required: true } })).toBe(`\
Usage: ingot-x [flags]

Does x.

Flags:
  --api-endpoint TEXT
      Text.
      Environment: INGOT_API_ENDPOINT, API_ENDPOINT.
  --wipe
      Text.
      Default: false. Environment: INGOT_WIPE.
  --method uefi|bios
      Text.
      Required. Environment: INGOT_METHOD.
  --help
      Print this text.
  --version
      Print the version.
`);
});
