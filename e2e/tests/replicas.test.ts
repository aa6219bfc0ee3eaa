import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFile, writeFile } from "node:fs/promises";
import { createServer } from "node:https";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { environments, servers } from "@ingot/api";
import { leases, ownerOf, secrets, secretText } from "@ingot/kube";
import { eventually, reservePort } from "@ingot/local-cluster";
import { createTlsIdentity } from "@ingot/pki";
import { httpBalancer, isBlank, polledAgain, powerLogOf, rpcBalancer } from "../src/site/index.ts";
import { Site, startOutboundProxy } from "../src/site/index.ts";

const cleanUp = new AsyncDisposableStack();
const at = (port: unknown) => `127.0.0.1:${port}`;
let site: Site;
let fronts;

beforeAll(async () => {
  fronts = {
    boot: cleanUp.use(await httpBalancer()),
    metadata: cleanUp.use(await httpBalancer()),
    agentApi: cleanUp.use(await rpcBalancer()),
  };
  const oneAddress = {
    "api-port": fronts.boot.port,
    "agent-api-port": await reservePort(),
    "agent-api-upstream": at(fronts.agentApi.port),
    "metadata-upstream": at(fronts.metadata.port),
    "agent-api-address": "",
    "metadata-address": "",
  };
  site = cleanUp.use(await Site.open({ audit: true, set: { "boot-service": oneAddress } }));
  const { addresses, namespace } = site.stack;
  const tls = await site.kube.get(secrets, { namespace, name: "ingot-agent-api-tls" });
  fronts.agentApi.server.setSecureContext({ cert: secretText(tls, "tls.crt"), key: secretText(tls, "tls.key") });
  fronts.boot.replicas.push(addresses.http);
  fronts.metadata.replicas.push(addresses.metadata);
  fronts.agentApi.replicas.push(addresses.agentApi);
});
afterAll(() => cleanUp.disposeAsync());

/** The sum of the series that start like this. */
async function metric({ health }, series: string): Promise<number> {
  const lines = (await (await fetch(`http://${health}/metrics`)).text()).split("\n");
  return lines.filter((line) => line.startsWith(series)).reduce((sum, line) => sum + Number(line.split(" ").at(-1)), 0);
}

const wiped = (machine) =>
  eventually(async () => expect((await site.reaches(machine, "Available")).status.lastWipe.cause).toBe("Released"));

test("a machine lives its life at one address, with each step going to another replica", async () => {
  const added = await Promise.all(
    ["boot-service", "metadata-service", "agent-api"].map((name) => site.stack.addReplica(name)),
  );
  const [boot, metadata, agentApi] = added.map(({ flags }) => flags);
  fronts.boot.replicas.push(at(boot["http-port"]));
  fronts.metadata.replicas.push(at(metadata.port));
  fronts.agentApi.replicas.push(at(agentApi.port));
  try {
    const machine = await site.rack({
      network: { ...site.stack.network, pxe: at(boot["pxe-port"]), tftp: at(boot["tftp-port"]) },
    });
    machine.quirks.installerMayReboot = async () => {
      const ask = async (replica) => (await fetch(`http://${replica}/ipxe?mac=${machine.macs[0]}`)).text();
      return !(await Promise.all(fronts.boot.replicas.map(ask))).join().includes("ingot.config=");
    };
    await machine.disks[0].fillWithRandomData();
    machine.powerOn();
    await site.reaches(machine, "Discovered");
    await site.accept(machine);
    await site.reaches(machine, "Available");
    const claim = await site.claimMachine(machine);
    await site.runs(machine, claim);
    expect(await machine.disks[0].installedSystem()).toEqual({ config: claim.config });
    await site.release(claim);
    await wiped(machine);
    expect(await isBlank(machine)).toBe(true);
    expect(machine.bootLog.map(({ what }) => what)).toEqual(["agent", "installer", "disk", "agent"]);

    const { sent } = fronts.boot;
    const kernel = sent.findIndex(({ path }) => path === "/env/default/vmlinuz");
    const steps = sent.slice(kernel - 1, kernel + 4);
    const paths = ["/ipxe", "/env/default/vmlinuz", "/env/default/initramfs.xz", "/configdata", "/installed"];
    expect(steps.map(({ path }) => path)).toEqual(paths);
    expect(steps.map(({ replica }) => replica).join("")).toMatch(/^(01010|10101)$/);
    expect(fronts.metadata.sent).toEqual([
      { path: "/configdata", replica: 0 },
      { path: "/installed", replica: 1 },
    ]);
    expect(fronts.agentApi.sent.slice(0, 2)).toEqual([
      { path: expect.stringMatching(/Register$/), replica: 0 },
      { path: expect.not.stringMatching(/Register$/), replica: 1 },
    ]);
    expect(await metric(added[0], 'ingot_boot_tftp_transfers_total{outcome="sent"')).toBeGreaterThan(0);
  } finally {
    for (const front of Object.values(fronts)) front.replicas.length = 1;
    await Promise.all(added.map((replica) => replica.stop()));
  }
});

describe("two replicas of the controller and of power-service", () => {
  const restartThenRest = ["off by bmc", "on by bmc", "off by bmc"];
  const power = {};
  const controller = {};
  /** Named for what befalls the second power-service replica during their cycle. `stays` belongs to the first. */
  const hall = {};

  const controllerLease = async () =>
    (await site.kube.get(leases, { namespace: site.stack.namespace, name: "ingot-controller" })).spec;
  const members = async () =>
    (await site.kube.list(leases, { namespace: site.stack.namespace }))
      .map(({ metadata }) => metadata.name)
      .filter((name) => name.startsWith("ingot-power-service"));
  const drive = (...shares) =>
    eventually(async () => {
      const replicas = [power.first, power.second].slice(0, shares.length);
      expect(await Promise.all(replicas.map((replica) => metric(replica, "ingot_power_bmcs")))).toEqual(shares);
    });

  /** Releases a running machine, and holds its cycle between "off" and "on" by losing these packets. */
  async function stuckInCycle({ machine, claim }, lost: { direction: string; command: string }) {
    const before = machine.powerLog.length;
    const cycle = { isStuck: true, packets: 0, powerLog: () => powerLogOf(machine).slice(before) };
    machine.bmc.quirks.dropPacket = ({ direction, command }) => {
      if (direction !== lost.direction || command !== lost.command) return false;
      cycle.packets++;
      return cycle.isStuck;
    };
    await site.release(claim);
    await eventually(() => expect([cycle.powerLog(), cycle.packets > 0]).toEqual([["off by bmc"], true]));
    return cycle;
  }

  /** The second controller is the only one that is not a ServiceAccount. */
  async function writesOfSecondController(): Promise<string[]> {
    const lines = (await readFile(site.stack.kubernetes.auditLog, "utf8")).split("\n").slice(0, -1);
    return (
      lines
        .map((line) => JSON.parse(line))
        .filter(({ userAgent, user }) => userAgent === "ingot-controller" && !user.username.includes("serviceaccount"))
        // The Lease is written on condition that one still holds it, so a refusal is how a leader learns its fate.
        .filter(({ objectRef, responseStatus }) => objectRef.resource !== "leases" || responseStatus.code < 400)
        .map(({ verb, requestURI }) => `${verb} ${requestURI}`)
    );
  }

  let others: { first: number; second: number };
  beforeAll(async () => {
    const { services, kubernetes } = site.stack;
    [power.first, controller.first] = [services["power-service"], services.controller];
    const [first] = await eventually(async () =>
      (await members()).length === 1 ? members() : Promise.reject(new Error("No Lease")),
    );
    [power.second, controller.second] = await Promise.all([
      site.stack.addReplica("power-service"),
      site.stack.addReplica("controller", { kubeconfig: kubernetes.kubeconfig }),
    ]);
    await eventually(async () => expect(await members()).toHaveLength(2));
    const both = await members();
    await power.second.stop();
    expect(await members()).toEqual([first]);

    const isFirsts = (name: string) => ownerOf(name, both) === first;
    const earlier = (await site.kube.list(servers)).map(({ metadata }) => metadata.name);
    others = { first: earlier.filter(isFirsts).length, second: earlier.filter((name) => !isFirsts(name)).length };
    await Promise.all(
      ["stays", "joins", "killed", "frozen"].map(async (role) => {
        let uuid = randomUUID();
        while (isFirsts(uuid) !== (role === "stays")) uuid = randomUUID();
        hall[role] = await site.provisioned({ uuid });
      }),
    );
  });
  const shared = () => drive(1 + others.first, 3 + others.second);
  const alone = () => drive(4 + others.first + others.second);

  test("a replica that joins gets its share, without a second cycle or a session left behind", async () => {
    await alone();
    const cycle = await stuckInCycle(hall.joins, { direction: "request", command: "power on" });
    await power.second.start();
    await eventually(async () => expect(await metric(power.first, "ingot_power_replicas")).toBe(2));
    cycle.isStuck = false;
    await Promise.all([shared(), wiped(hall.joins.machine)]);
    expect(cycle.powerLog()).toEqual(restartThenRest);

    const [kept, moved] = [hall.stays.machine, hall.killed.machine];
    await Promise.all([kept, moved].map(polledAgain));
    expect([kept.bmc.openSessions(), moved.bmc.openSessions()]).toEqual([1, 1]);
  });

  // Each waits out a Lease, so the two services suffer their faults together.
  describe("after SIGKILL", () => {
    let cycle, last;
    beforeAll(async () => {
      cycle = await stuckInCycle(hall.killed, { direction: "request", command: "power on" });
      await Promise.all([power.second.kill(), controller.first.kill()]);
      cycle.isStuck = false;
      last = await controllerLease();
    });

    test("the controller's standby takes over, when a Lease that allows 15 s has run out", async () => {
      await eventually(async () => expect(await metric(controller.second, "ingot_leader")).toBe(1));
      const next = await controllerLease();
      expect(next.leaseTransitions).toBe(last.leaseTransitions + 1);
      expect(Date.parse(next.acquireTime) - Date.parse(last.renewTime)).toBeGreaterThanOrEqual(
        last.leaseDurationSeconds * 1000,
      );
      // A standby looks every tenth of the duration: it may see both the last renewal and the expiry one look late.
      expect(last.leaseDurationSeconds * 1.2).toBeLessThanOrEqual(15);
    });

    test("the other power-service takes the BMCs, finishes the cycle and collects the Lease", async () => {
      await Promise.all([alone(), wiped(hall.killed.machine)]);
      expect(cycle.powerLog()).toEqual(restartThenRest);
      expect(await members()).toHaveLength(1);
    });
  });

  describe("frozen until it has been replaced", () => {
    let cycle, before;
    beforeAll(async () => {
      await Promise.all([power.second.start(), controller.first.start()]);
      await shared();
      cycle = await stuckInCycle(hall.frozen, { direction: "reply", command: "power off" });
      const frozen = [power.second.pid, controller.second.pid];
      for (const pid of frozen) process.kill(pid, "SIGSTOP");
      try {
        cycle.isStuck = false;
        await wiped(hall.frozen.machine);
        await eventually(async () => expect(await metric(controller.first, "ingot_leader")).toBe(1));
        before = { writes: await writesOfSecondController(), packets: cycle.packets };
      } finally {
        for (const pid of frozen) process.kill(pid, "SIGCONT");
      }
    });

    test("the old leader writes nothing when it wakes, and stands by", async () => {
      const looks = () => metric(controller.second, 'ingot_kube_requests_total{method="GET",resource="leases"');
      const atWaking = await looks();
      await eventually(async () => expect(await looks()).toBeGreaterThan(atWaking + 1));
      expect(await metric(controller.second, "ingot_leader")).toBe(0);
      expect(before.writes).toContainEqual(expect.stringContaining("/servers/"));
      expect((await writesOfSecondController()).slice(before.writes.length)).toEqual([]);
    });

    test("power-service does not repeat its unanswered command, and joins again", async () => {
      await shared();
      await polledAgain(hall.frozen.machine);
      expect([cycle.packets, cycle.powerLog()]).toEqual([before.packets, restartThenRest]);
    });
  });

  test("a replica restarted in its seat takes back the same Lease, without waiting for it to run out", async () => {
    await power.second.stop();
    const [name] = await members();
    const ref = { namespace: site.stack.namespace, name };
    await power.first.kill();
    const { metadata } = await site.kube.patch(leases, ref, { spec: { leaseDurationSeconds: 3600 } });
    await power.first.start();
    await alone();
    expect((await site.kube.get(leases, ref)).metadata.uid).toBe(metadata.uid);
  });
});

test("at a closed site, assets use the proxy and the private CA, and BMCs and the API server use no proxy", async () => {
  await using proxy = await startOutboundProxy();
  const identity = await createTlsIdentity({ commonName: "files", hosts: ["127.0.0.1"] });
  const origin = createServer(identity, (_, response) => response.end("private kernel"));
  await once(origin.listen(0, "127.0.0.1"), "listening");
  cleanUp.defer(() => origin.close().closeAllConnections());
  const ca = join(site.stack.dir, "private-ca.pem");
  await writeFile(ca, identity.cert);
  const secure = at(origin.address().port);
  await site.kube.create(environments, {
    metadata: { name: "private" },
    spec: { kernel: { url: `https://${secure}/k` } },
  });
  await eventually(async () => {
    const { status } = await site.kube.get(environments, "private");
    expect(status.conditions[0].message).toContain("Name its CA in NODE_EXTRA_CA_CERTS");
  });

  const power = site.stack.services["power-service"];
  await power.stop();
  const { env } = process;
  const proxies = { HTTP_PROXY: proxy.url, HTTPS_PROXY: proxy.url, NODE_USE_ENV_PROXY: "1", NODE_EXTRA_CA_CERTS: ca };
  process.env = { ...Object.fromEntries(Object.entries(env).filter(([name]) => !/_proxy$/i.test(name))), ...proxies };
  const [boot] = await Promise.all([site.stack.addReplica("boot-service"), power.start()]).finally(
    () => (process.env = env),
  );

  const kernel = await fetch(`http://${at(boot.flags["http-port"])}/env/private/vmlinuz`);
  expect(await kernel.text()).toBe("private kernel");
  expect((await fetch(`http://${at(boot.flags["http-port"])}/configdata`)).status).toBe(401);
  const machine = await site.available({ bmc: "http" });
  expect(powerLogOf(machine)).toEqual(["on by button", "off by bmc"]);
  const { spec } = await site.kube.get(environments, "default");
  const assets = [`CONNECT ${secure}`, `GET ${spec.kernel.url}`, `GET ${spec.initrd.url}`];
  expect(new Set(proxy.asked)).toEqual(new Set(assets));
});
