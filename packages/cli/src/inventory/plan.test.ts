import type { Server } from "@ingot/api";
import { expect, test } from "@jest/globals";
import type { Settings } from "./change.ts";
import { planImport } from "./plan.ts";
import { readSheet } from "./sheet.ts";

const uuid = "00112233-4455-6677-8899-aabbccddeeff";
const swapped = "33221100-5544-7766-8899-aabbccddeeff";
const [a, b] = ["02:00:00:00:00:0a", "02:00:00:00:00:0b"];

const loginOf = (name: string) => ({
  userFrom: { secretKeyRef: { namespace: "default", name, key: "user" } },
  passFrom: { secretKeyRef: { namespace: "default", name, key: "pass" } },
});
const bmc = { endpoint: "192.0.2.7", ...loginOf("m1-bmc") };
const hardware = { system: { uuid, serialNumber: "S1" }, network: { interfaces: [{ mac: a }] }, memory: {} };
const server = (spec: Partial<Server["spec"]> = {}, name = "m1") =>
  ({ metadata: { name, uid: name }, spec: { accepted: false, hardware, bmc, ...spec } }) as Server;

const plan = (text: string, all: Server[] = [], settings: Partial<Settings> = {}) =>
  planImport(readSheet(text), all, { namespace: "default", ...settings });
const faultsOf = (text: string, all?: Server[]) =>
  plan(text, all).faults.map(({ line, message }) => `${line}: ${message}`);

test.each([
  ["its name column", `name,uuid\nRack-7,${uuid}`, "rack-7"],
  ["its UUID, as the agent would", `serial,uuid\nS1,${uuid.toUpperCase()}`, uuid],
  ["its serial number", `serial,mac\nCN/7 A,${a}`, "cn-7-a"],
  ["a serial number that cannot pass for a UUID", `serial,mac\n${uuid},${a}`, `sn-${uuid}`],
  ["its MAC, if the serial number is a filler", `serial,mac\nDefault string,${a}`, "mac-02000000000a"],
  ["its BMC", "bmc,user,password\n192.0.2.7,root,x", "bmc-192-0-2-7"],
])("a new Server is named by %s, and is not accepted", (_, text, name) => {
  expect(plan(text)).toMatchObject({ faults: [], changes: [{ name, server: undefined, spec: { accepted: false } }] });
});

test("a placeholder is not stored as the UUID, or the machine's true one would not match", () => {
  const [change] = plan(`uuid,mac\n00000000-0000-0000-0000-000000000000,${a}`).changes;
  expect(change.spec.hardware).toEqual({ network: { interfaceCount: 1, interfaces: [{ mac: a }] } });
});

test.each([
  ["UUID in the other byte order", `uuid\n${swapped}`],
  ["MAC, with another serial number", `mac,serial\n${a},BOARD-9`],
  ["serial number", "serial\ns1"],
  ["BMC", "bmc\nhttps://192.0.2.7:443/"],
])("a machine is found by its %s", (_, text) => {
  const changes = [{ line: 2, name: "m1", server: server(), spec: {}, labels: {}, notes: [] }];
  expect(plan(text, [server()])).toEqual({ faults: [], notes: [], changes });
});

test.each([
  [
    "a BMC address that another machine has",
    "serial,bmc\nS2,192.0.2.7",
    "BMC address of Server m1, but another serial",
  ],
  ["a known UUID with other MACs", `uuid,mac\n${uuid},02:00:00:00:00:0c`, "UUID of Server m1, but another MAC"],
  ["a known MAC with another UUID", `uuid,mac\n${uuid.replace("ff", "00")},${a}`, "but another UUID"],
  ["parts of two Servers", `serial,mac\nS1,${b}`, "the MAC of m2 and the serial number of m1"],
  ["nothing that a boot would show", "serial\nS2", "would not know this machine"],
  ["a user without a password", "bmc,user,password\n192.0.2.9,root,", "no password"],
  ["a password without a user", "bmc,password\n192.0.2.9,x", "--bmc-user"],
  ["a password without an address", "mac,bmc,user,password\n020000000001,,root,x", "no BMC address"],
])("a row with %s is refused", (_, text, message) => {
  const other = server({ hardware: { network: { interfaces: [{ mac: b }] } }, bmc: undefined }, "m2");
  expect(faultsOf(text, [server(), other])).toEqual([expect.stringMatching(new RegExp(`^2: .*${message}`))]);
});

test("duplicates are named in any spelling, also of a row that is bad itself, and also by way of a Server", () => {
  expect(faultsOf(`serial,mac,uuid\nS1,${a},oops\ns1,0200.0000.000A,\nS3,${b},`)).toEqual([
    expect.stringMatching(/^2: "uuid" is not a UUID/),
    expect.stringMatching(/^3: It has the same MAC and serial number as line 2/),
  ]);
  expect(faultsOf(`serial,mac\nS1,\n,${a}`, [server()])).toEqual([expect.stringMatching(/^3: .* m1, as line 2 does/)]);
});

const moved = "serial,bmc,user,password,labels\nS1,192.0.2.8,root,x,rack=r7";

test("an unaccepted Server takes a new BMC and labels, and --accept does not accept it", () => {
  const [change] = plan(moved, [server()], { accept: true }).changes;
  expect(change.spec).toEqual({ bmc: { ...bmc, endpoint: "192.0.2.8" } });
  expect(change).toMatchObject({ labels: { rack: "r7" }, login: { password: "x" } });
});

test.each([
  ["has another BMC", bmc],
  ["has no BMC", undefined],
])("an accepted Server that %s takes nothing, and says so", (_, own) => {
  const [{ spec, labels, login, notes }] = plan(moved, [server({ accepted: true, bmc: own })]).changes;
  expect({ spec, labels, login }).toEqual({ spec: {}, labels: {}, login: undefined });
  expect(notes).toEqual([
    expect.stringContaining("keeps its BMC settings"),
    expect.stringContaining("keeps its labels"),
  ]);
});

test("a login that a rack shares is never replaced", () => {
  const [{ spec, login }] = plan(moved, [server({ bmc: { ...bmc, ...loginOf("rack-7") } })]).changes;
  expect({ spec, login }).toEqual({ spec: {}, login: undefined });
});

test("a MAC is corrected until the machine has been seen", () => {
  const written = server({ hardware: { system: { serialNumber: "S1" }, network: hardware.network } }, "s1");
  const row = `serial,mac,bmc\nS1,${b},192.0.2.7`;
  expect(plan(row, [written]).changes[0].spec.hardware.network.interfaces).toEqual([{ mac: b }]);
  expect(plan(row, [server()]).changes[0].spec).toEqual({});
});
