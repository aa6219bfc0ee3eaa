import { create, type DescMessage, type MessageInitShape } from "@bufbuild/protobuf";
import { anyPack } from "@bufbuild/protobuf/wkt";
import * as talos from "@ingot/proto/sidero";
import { expect, test } from "@jest/globals";
import { Subnet } from "../subnet.ts";
import { interpret } from "./interpret.ts";

const pack = <T extends DescMessage>(schema: T, event: MessageInitShape<T>) => anyPack(schema, create(schema, event));
const phase = (name: string, action: number) => pack(talos.PhaseEventSchema, { phase: name, action });
const sequence = (name: string, action: number, error?: { code: number; message: string }) =>
  pack(talos.SequenceEventSchema, { sequence: name, action, error });
const reboot = { code: 0, message: "unix.Reboot(1)" };
const configured = ["TalosConfigLoaded True", "TalosConfigValidated True"];

test.each([
  [
    "a config that does not load",
    pack(talos.ConfigLoadErrorEventSchema, { error: "no" }),
    ["TalosConfigLoaded False Error TalosConfigLoadFailed no"],
  ],
  [
    "an invalid config, for no cause",
    pack(talos.ConfigValidationErrorEventSchema, {}),
    ["TalosConfigValidated False Error TalosConfigValidationFailed Talos gave no cause."],
  ],
  ["the start of the install", phase("install", 0), ["TalosInstalled False Info TalosInstallationInProgress"]],
  ["the start of saveConfig", phase("saveConfig", 0), configured],
  ["the end of a phase", phase("install", 1), []],
  ["another phase", phase("validateConfig", 0), []],
  ["an install that reboots", sequence("install", 0, reboot), ["TalosInstalled True"]],
  [
    "an install that fails",
    sequence("install", 0, { code: 0, message: "no disk" }),
    ["TalosInstalled False Error TalosInstallationFailed no disk"],
  ],
  ["an install that is cancelled", sequence("install", 0, { ...reboot, code: 2 }), []],
  ["an install that only stops", sequence("install", 2, reboot), []],
  ["an install with no error", sequence("install", 0), []],
  ["another sequence that reboots", sequence("reset", 0, reboot), []],
  ["the start of the install sequence", sequence("install", 1), []],
  ["the start of a boot", sequence("boot", 1), [...configured, "TalosInstalled True"]],
  ["a task", pack(talos.TaskEventSchema, { task: "install" }), []],
  ["a service", pack(talos.ServiceStateEventSchema, { service: "etcd" }), []],
])("the conditions after %s", (_, event, expected) => {
  const { conditions = [] } = interpret(event, [])!;
  const told = conditions.map((is) =>
    [is.type, is.status, is.severity, is.reason, is.message].join(" ").trim().replace(/ +/g, " "),
  );
  expect(told).toEqual(expected);
});

test("addresses are valid, wanted, distinct and at most 64, and a host name is one", () => {
  const networkOf = (hostname: string, addresses: string[]) =>
    interpret(pack(talos.AddressEventSchema, { hostname, addresses }), [Subnet.parse("fd00::/8")])?.network;
  expect(networkOf("a.b", ["10.0.0.1", "fd00::2", "2001:DB8:0::1", "10.0.0.1", "10.0.0.2/8", "x"])).toEqual({
    hostname: "a.b",
    addresses: ["10.0.0.1", "2001:db8::1"],
  });
  const many = Array.from({ length: 100 }, (_, index) => `10.0.0.${index}`);
  expect(networkOf("a\nb", many)).toEqual({ hostname: "", addresses: many.slice(0, 64) });
});

test("another type means nothing", () => {
  expect(interpret(pack(talos.ProvisionRequestSchema, {}), [])).toBeUndefined();
});
