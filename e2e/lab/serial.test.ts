import { createHash } from "node:crypto";
import { crds, servers } from "@ingot/api";
import { connect, secretData, secrets } from "@ingot/kube";
import { startKubernetes } from "@ingot/local-cluster";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { soon, startNetwork } from "../src/lab/index.ts";
import { SERIAL_LOGIN, type SerialRig, startSerialRig } from "../src/lab/serial-rig.ts";
import { startSerialSession } from "../src/serial-session.ts";

const uuid = "0a9e5c1e-7a57-4c3b-9d11-0000000005a1";
const otherUuid = "0a9e5c1e-7a57-4c3b-9d11-0000000005a2";
const parts: AsyncDisposable[] = [];
let kubeconfig: string;
let rig: SerialRig;

beforeAll(async () => {
  const network = await startNetwork();
  const cluster = await startKubernetes();
  parts.push(cluster, network);
  [rig] = await Promise.all([startSerialRig(network, uuid), cluster.applyCrds(crds)]);
  parts.unshift(rig);

  kubeconfig = cluster.kubeconfig;
  const kube = await connect({ name: "lab", kubeconfig });
  const secret = { namespace: "default", name: "bmc" };
  await kube.create(secrets, { metadata: secret, data: secretData(SERIAL_LOGIN) });
  const login = {
    userFrom: { secretKeyRef: { ...secret, key: "user" } },
    passFrom: { secretKeyRef: { ...secret, key: "password" } },
  };
  const redfish = (host: string) => ({ interface: "redfish", endpoint: `https://${host}:8443/redfish/v1/Systems/1` });
  for (const [name, bmc] of Object.entries({
    "by-ipmi": { endpoint: rig.address },
    [uuid]: redfish(rig.address),
    [otherUuid]: redfish(rig.address),
    "without-ipmi": redfish(await network.addAddress()),
  })) {
    await kube.create(servers, { metadata: { name }, spec: { accepted: true, bmc: { ...bmc, ...login } } });
  }
  await kube.close();
});

afterAll(async () => {
  for (const part of parts) await part[Symbol.asyncDispose]();
});

test("in a terminal, a shell on the VM gets keys, Ctrl-C and a break, and cannot set the clipboard", async () => {
  await using session = startSerialSession(["by-ipmi"], { kubeconfig, terminal: '"$@"' });
  await session.shows("to leave");
  session.type("cat /sys/class/dmi/id/product_uuid; echo lab: $((6 * 7)) >/dev/ttyS0\r");
  await session.shows(uuid);
  await soon(async () => expect(await rig.vm.console()).toContain("lab: 42"));

  session.type("sh -c 'echo asleep $((1 + 1)); exec sleep 3600'\r");
  await session.shows("asleep 2");
  session.type("\x03");
  await session.shows(/\^C[^]*# /);
  session.type("printf '<\\33[31m\\33]52;c;aGk=\\7\\33[6n>'\r");
  await session.shows("<\x1b[31m>");

  // To Linux, the key after a break is a SysRq.
  session.type("\x1dbh");
  await session.shows("sysrq: HELP");
  session.type("\x1dq");
  expect(await session.exited).toBe(0);
});

test("through pipes, much input and much output arrive whole", async () => {
  const lines = (count: number) => Array.from({ length: count }, (_, index) => `${index + 1}\n`).join("");
  await using session = startSerialSession(["by-ipmi"], { kubeconfig });
  session.type("echo reading $((1 + 1)); sha256sum; seq 5000; echo finished $((1 + 2))\n");
  await session.shows("reading 2");
  session.type(`${lines(1000)}\x04`);
  await session.shows("finished 3");
  session.endInput();
  expect(await session.exited).toBe(0);
  const digest = createHash("sha256").update(lines(1000)).digest("hex");
  expect(session.shown.replaceAll("\r", "")).toContain(`${digest}  -\n${lines(5000)}finished 3`);
});

test("a Redfish Server's console is reached by IPMI, and taken over from a session that is then told", async () => {
  await using first = startSerialSession(["by-ipmi", "--read-only"], { kubeconfig });
  await soon(() => expect(first.errors).toContain("Connected"));
  await using second = startSerialSession([uuid, "--take-over"], { kubeconfig });
  expect([await first.exited, first.errors]).toEqual([1, expect.stringContaining("taken over")]);
  second.type("cat /sys/class/dmi/id/product_serial\n");
  await second.shows("SOL-1");
});

test.each([
  ["is another machine's", otherUuid, /another UUID.*uses Redfish/],
  ["is switched off", "without-ipmi", /:623 does not answer.*uses Redfish/],
])("a Redfish Server gets no console where IPMI %s", async (_, name, message) => {
  await using session = startSerialSession([name], { kubeconfig });
  expect([await session.exited, session.errors]).toEqual([1, expect.stringMatching(message)]);
});
