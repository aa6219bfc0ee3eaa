import { afterEach, beforeEach, expect, test } from "@jest/globals";
import { Code, ConnectError } from "@connectrpc/connect";
import { eventually } from "@ingot/local-cluster";
import { createTlsIdentity, pinOf } from "@ingot/pki";
import { createRig, NIC, type Rig } from "./testing/rig.ts";

let rig: Rig;
beforeEach(async () => void (rig = await createRig()));
afterEach(() => rig[Symbol.asyncDispose]());

const said = (line: string) => eventually(() => expect(rig.lines).toContain(line));
const wait = (reason: string) => ({ order: { case: "wait" as const, value: { reason } } });
const tokensOf = (method: string) => rig.api.calls.filter((call) => call.method === method).map(({ token }) => token);

test("registers with the boot token, then waits with the session token and only reads its disk", async () => {
  rig.disk.put("someone's data", 0);
  void rig.start();
  await said("Waiting: not accepted");

  expect(rig.api.calls.map(({ method, token }) => [method, token])).toEqual([
    ["register", "boot-secret"],
    ["watchOrders", "session-secret-1"],
  ]);
  expect(rig.api.requests("register")[0]?.inventory).toMatchObject({
    hostname: "rack-1",
    disks: [{ deviceName: "/dev/sda", content: "unrecognised data" }],
    interfaces: [NIC],
  });
  expect(rig.disk.opened).toEqual(["read"]);
  expect(rig.reboots).toBe(0);
});

test.each([
  ["root=/dev/sda1 quiet", /has no ingot\.api, so this machine was not booted into the agent/],
  ["ingot.api=127.0.0.1", /ingot\.api must be HOST:PORT/],
  ["ingot.api=127.0.0.1:70000", /ingot\.api must be HOST:PORT/],
  ["ingot.api=127.0.0.1:1 ingot.token=t", /has no ingot\.pins/],
  [`ingot.api=127.0.0.1:1 ingot.pins=${"p".repeat(43)} ingot.token=t ingot.lldp-wait=0`, /lldp-wait must be 1 to 300/],
  ["ingot.api=127.0.0.1:1 ingot.pins=short ingot.token=t", /ingot\.pins must be/],
  [`ingot.api=127.0.0.1:1 ingot.pins=${"a".repeat(43)}`, /has no ingot\.token/],
])("refuses the command line %s without opening a disk", async (commandLine, message) => {
  rig.host.commandLine = async () => commandLine;
  await expect(rig.start()).rejects.toThrow(message);
  expect(rig.disk.opened).toEqual([]);
  expect(rig.reboots).toBe(0);
});

test("sends nothing to a server with another key, and at last reboots for new pins", async () => {
  await rig.api.stop();
  await rig.api.resume(await createTlsIdentity({ commonName: "agent-api" }));
  await rig.start({ wrongPinMs: 100 });

  expect(rig.api.connections).toBeGreaterThan(0);
  expect(rig.api.calls).toEqual([]);
  expect(rig.lines.at(-1)).toBe("Rebooting: agent-api's TLS key matches none of the pins");
  expect(rig.reboots).toBe(1);
});

test("takes a new token and new pins from the stream, and uses them after a restart", async () => {
  const next = await createTlsIdentity({ commonName: "agent-api" });
  void rig.start();
  await said("Waiting: not accepted");
  rig.api.sessionTokens.add("renewed");
  rig.api.send({ ...wait("renewing"), sessionToken: "renewed", tlsPins: [pinOf(next.cert)] });
  await said("Waiting: renewing");

  await rig.api.stop();
  rig.api.send(wait("back"));
  await rig.api.resume(next);
  await said("Waiting: back");
  expect(tokensOf("watchOrders")).toEqual(["session-secret-1", "renewed"]);
  expect(tokensOf("register")).toHaveLength(1);
});

test("waits for an agent-api that is not up yet, looking at the disks only once", async () => {
  await rig.api.stop();
  void rig.start();
  await eventually(() => expect(rig.lines[0]).toMatch(/cannot reach agent-api at 127\.0\.0\.1:\d+: .*ECONNREFUSED/));
  await rig.api.resume();
  await said("Waiting: not accepted");
  expect(rig.disk.opened).toEqual(["read"]);
});

test.each([Code.Unavailable, Code.Aborted, Code.ResourceExhausted, Code.InvalidArgument])(
  "stays up and registers again after code %d",
  async (code) => {
    rig.api.before.register = () => {
      if (tokensOf("register").length < 3) throw new ConnectError("not now", code);
    };
    void rig.start();
    await said("Waiting: not accepted");
    expect(tokensOf("register")).toHaveLength(3);
  },
);

test.each([Code.Unauthenticated, Code.NotFound])("registers again when code %d ends the session", async (code) => {
  rig.api.before.watchOrders = () => {
    if (tokensOf("watchOrders").length === 1) throw new ConnectError("over", code);
  };
  void rig.start();
  await said("Waiting: not accepted");
  expect(tokensOf("watchOrders")).toEqual(["session-secret-1", "session-secret-3"]);
});

test("reboots when its boot token is refused, and keeps the token off the console", async () => {
  rig.api.bootToken = "another";
  await rig.start();
  expect(rig.lines).toEqual([
    "[unauthenticated] (token) is no valid token",
    "Rebooting: agent-api refused the boot token",
  ]);
  expect(rig.reboots).toBe(1);
});

test("reboots when told to, and shows the reason as plain text", async () => {
  rig.api.send({ order: { case: "reboot", value: { reason: "claimed\u001b[2J\nby me" } } });
  await rig.start();
  expect(rig.lines.at(-1)).toBe("Rebooting: claimed [2J by me");
  expect(rig.reboots).toBe(1);
});

test("gives up a connection whose stream has gone silent", async () => {
  void rig.start({ silenceMs: 300 });
  await eventually(() => expect(tokensOf("watchOrders").length).toBeGreaterThan(1));
  expect(rig.api.connections).toBeGreaterThan(1);
  expect(rig.lines).toContain("[deadline_exceeded] the order stream has gone silent");
});

test("answers each Inspect once, with what is on the disks now", async () => {
  const inspect = (id: string) => ({ order: { case: "inspect" as const, value: { id } } });
  const answers = () =>
    rig.api.requests("refreshInventory").map((r) => [r.inspectionId, r.inventory?.disks[0]?.content]);
  rig.api.send(inspect("one"));
  void rig.start();
  await said("Looked at the disks again");
  rig.disk.put("XFSB", 0);
  rig.api.send(wait("between"));
  await said("Waiting: between");
  rig.api.send(inspect("one"));
  await said("Waiting: the order has been carried out already");
  rig.api.send(inspect("two"));
  await eventually(() => expect(answers()).toHaveLength(2));
  expect(answers()).toEqual([
    ["one", ""],
    ["two", "XFS"],
  ]);
});

test("reports addresses when they change, until one report gets through", async () => {
  let polls = 0;
  void rig.start();
  await said("Waiting: not accepted");
  rig.api.before.reportAddresses = () => {
    if (tokensOf("reportAddresses").length === 1) throw new ConnectError("not now", Code.Unavailable);
  };
  rig.host.interfaces = async () => (polls++, [{ ...NIC, addresses: ["10.0.0.9/24"] }]);
  await eventually(() => expect(polls).toBeGreaterThan(5));

  const report = { interfaces: [{ mac: NIC.mac, addresses: ["10.0.0.9/24"] }] };
  expect(rig.api.requests("reportAddresses")).toMatchObject([report, report]);
});

test("waits on an order that it does not know", async () => {
  rig.api.send({});
  void rig.start();
  await said("Waiting: the order is of a kind that this agent does not know");
  expect(rig.disk.opened).toEqual(["read"]);
});
