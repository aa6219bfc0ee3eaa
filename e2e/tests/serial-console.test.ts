import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { crds, servers } from "@ingot/api";
import { type Client, connect, secretData, secrets } from "@ingot/kube";
import { eventually, type LocalKubernetes, startKubernetes, tempDir } from "@ingot/local-cluster";
import {
  createMachine,
  emptyChassis,
  type SimulatedBmc,
  type SimulatedBmcOptions,
  startSimulatedBmc,
} from "@ingot/simulator";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { startSerialSession } from "../src/serial-session.ts";

const users = [{ name: "admin", password: "correct-horse" }];
const from = (key: string) => ({ secretKeyRef: { namespace: "default", name: "bmc", key } });
const escape = "\x1d";
let cluster: LocalKubernetes;
let kube: Client;
let count = 0;

beforeAll(async () => {
  cluster = await startKubernetes();
  await cluster.applyCrds(crds);
  kube = await connect({ name: "test", kubeconfig: cluster.kubeconfig });
  const data = secretData({ user: users[0].name, pass: users[0].password });
  await kube.create(secrets, { metadata: { namespace: "default", name: "bmc" }, data });
});

afterAll(async () => {
  await kube?.close();
  await cluster?.[Symbol.asyncDispose]();
});

async function serverOf({ host, port }: SimulatedBmc, spec: object = {}, settings: object = {}): Promise<string> {
  const name = `machine-${++count}`;
  const bmc = { endpoint: host, port, userFrom: from("user"), passFrom: from("pass"), ...settings };
  await kube.create(servers, { metadata: { name }, spec: { accepted: true, bmc, ...spec } });
  return name;
}

/** Its machine prints what is typed. */
const startBmc = (options: Partial<SimulatedBmcOptions> = {}) =>
  startSimulatedBmc({ chassis: emptyChassis(true), users, ...options });
const piped = (...args: string[]) => startSerialSession(args, { kubeconfig: cluster.kubeconfig });

/** The shell says which process the command is, how it ended, and whether the terminal's settings are as before. */
const inTerminal = (...args: string[]) =>
  startSerialSession(args, {
    kubeconfig: cluster.kubeconfig,
    terminal: `before=$(stty -g); sh -c 'echo "pid $$"; exec "$@"' sh "$@"; echo "exit $?"; [ "$before" = "$(stty -g)" ] && echo restored`,
  });

test("in a terminal, keys reach a simulated machine, its screen comes back, and the escapes work", async () => {
  // The self-test outlasts the test, so nothing is sent to this network.
  const network = { dhcp: "127.0.0.1:1", pxe: "127.0.0.1:1", tftp: "127.0.0.1:1" };
  await using machine = await createMachine({ network, postMs: 600_000, hostname: "node-7", bmcOptions: { users } });
  await using session = inTerminal(await serverOf(machine.bmc!));
  await session.shows("node-7 is off.");
  machine.powerOn();
  await session.shows(/Power on[^]*node-7.*> /);

  session.type("nonsense\x03hardwarx\x7fe\r");
  await session.shows(`UUID ${machine.uuid}`);
  session.type(`${escape}b`);
  await session.shows("Received a break");
  session.type(`${escape}q`);
  await session.shows(/exit 0\s+restored/);
  expect(machine.bmc!.openSessions()).toBe(0);
});

test("the terminal is restored after a signal and after a take-over, which must be asked for", async () => {
  await using bmc = await startBmc();
  const name = await serverOf(bmc);
  await using first = inTerminal(name);
  await first.shows("to leave");
  first.type("\x1b[?25lhidden");
  await first.shows("\x1b[?25lhidden");

  await using refused = piped(name);
  expect([await refused.exited, refused.errors]).toEqual([1, expect.stringMatching(/Another session.*--take-over/)]);

  await using second = inTerminal(name, "--take-over");
  await first.shows(/taken over[^]*exit 1\s+restored/);
  expect(first.shown.split("hidden")[1]).toContain("\x1b[?25h");

  await second.shows("to leave");
  process.kill(Number(/pid (\d+)/.exec(second.shown)![1]), "SIGTERM");
  await second.shows(/exit 143\s+restored/);
  expect(bmc.openSessions()).toBe(0);
});

test("a terminal that is closed frees the console", async () => {
  await using bmc = await startBmc();
  const session = startSerialSession([await serverOf(bmc)], { kubeconfig: cluster.kubeconfig, terminal: 'exec "$@"' });
  await session.shows("to leave");
  await session[Symbol.asyncDispose]();
  await eventually(() => expect(bmc.commands.at(-1)?.name).toBe("Deactivate Payload"));
});

test("one can leave while the BMC takes no keys", async () => {
  await using bmc = await startBmc({ solAccepts: 0 });
  await using session = inTerminal(await serverOf(bmc));
  await session.shows("to leave");
  session.type(`stuck${escape}q`);
  await session.shows(/exit 0\s+restored/);
});

test("through pipes there are no escapes, only the screen is on stdout, and it is filtered", async () => {
  await using bmc = await startBmc({ solAccepts: 5 });
  await using session = piped(await serverOf(bmc), "--linger", "100ms");
  session.type(`${escape}q \x1b[31mred\x1b]52;c;aGk=\x07\x1b[6n done`);
  await session.shows("done");
  session.endInput();
  expect([await session.exited, session.shown]).toEqual([0, "q \x1b[31mred done"]);
  expect(bmc.openSessions()).toBe(0);
});

test("--read-only sends nothing, and outlasts its input", async () => {
  const chassis = emptyChassis(true);
  await using bmc = await startBmc({ chassis });
  await using session = piped(await serverOf(bmc), "--read-only");
  session.type("typed");
  session.endInput();
  await eventually(() => expect(session.errors).toContain("Connected"));
  chassis.serial.type(Buffer.from("printed"));
  await session.shows("printed");
  await session[Symbol.asyncDispose]();
  expect([await session.exited, session.shown]).toEqual([143, "printed"]);
});

test.each([
  ["is not accepted", { accepted: false }, {}, /is not accepted/],
  ["has no BMC", { bmc: undefined }, {}, /has no BMC.*spec\.bmc/],
  ["uses IPMI 1.5", {}, { interface: "lan" }, /Set spec\.bmc\.interface to lanplus/],
  ["names a missing key", {}, { passFrom: from("other") }, /no value for the key "other"/],
])("no login is tried for a Server that %s", async (_, spec, settings, message) => {
  await using bmc = await startBmc();
  await using session = piped(await serverOf(bmc, spec, settings));
  expect([await session.exited, session.errors, bmc.logins]).toEqual([1, expect.stringMatching(message), []]);
});

test("whoever may read the Server but not its Secret gets no console", async () => {
  for (const line of [
    "create clusterrole viewer --verb=get,list --resource=servers.metal.sidero.dev",
    "create clusterrolebinding viewer --clusterrole=viewer --serviceaccount=default:viewer",
    "create serviceaccount viewer",
  ]) {
    await cluster.run(line.split(" "));
  }
  const config = JSON.parse(await cluster.run("config view --raw --flatten -o json".split(" ")));
  config.users[0].user = { token: (await cluster.run(["create", "token", "viewer"])).trim() };
  await using dir = tempDir();
  await writeFile(join(dir.path, "viewer"), JSON.stringify(config));

  await using bmc = await startBmc();
  await using session = piped(await serverOf(bmc), "--kubeconfig", join(dir.path, "viewer"));
  expect([await session.exited, bmc.logins]).toEqual([1, []]);
  expect(session.errors).toContain("You may not read Secret default/bmc");
});
