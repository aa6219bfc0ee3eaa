import { randomUUID } from "node:crypto";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { connect } from "node:http2";
import { networkInterfaces } from "node:os";
import { metalMachines, serverClaims, serverClasses, servers, subnetAddresses, subnets } from "@ingot/api";
import { findCondition } from "@ingot/kube";
import { eventually, reservePort } from "@ingot/local-cluster";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { parseAllDocuments } from "yaml";
import { copiesOf, createCopies, loseEverything } from "../src/site/copies.ts";
import { ingotSucceeds, installClusterApi, isIn, randomMac, Site, WorkloadCluster } from "../src/site/index.ts";

// Every machine here lives over IPv6, but for DHCP and its boot loader.
const hasIpv6 = Object.values(networkInterfaces()).some((own) => own?.some(({ address }) => address === "::1"));
const ipv6Test = hasIpv6 ? test : test.skip;

let site: Site;
beforeAll(async () => {
  site = await Site.open({ ipv6Host: hasIpv6 ? "::1" : undefined });
  await installClusterApi(site);
});
afterAll(() => site[Symbol.asyncDispose]());

const talosConfig = "version: v1alpha1\nmachine:\n  type: worker\n";
const range = (net: number, start: number, end: number) => ({
  start: `10.${net}.0.${start}`,
  end: `10.${net}.0.${end}`,
});
const manifest = (net: number, spec: object = {}, name = `net-${net}`) => ({
  apiVersion: "ingot.dev/v1alpha1",
  kind: "Subnet",
  metadata: { name },
  spec: { cidr: `10.${net}.0.0/24`, router: `10.${net}.0.1`, staticPools: [range(net, 10, 10)], ...spec },
});
const apply = (...items: object[]) =>
  site.stack.kubernetes.run(["apply", "-f", "-"], JSON.stringify({ apiVersion: "v1", kind: "List", items }));
const nameOf = async (machine) => (await site.server(machine)).metadata.name;
const bootOf = (machine, what: string) => machine.bootLog.findLast((boot) => boot.what === what).commandLine;
const networkIn = (config: string) => parseAllDocuments(config)[0].toJS().machine.network;
const ready = (object) => findCondition(object?.status?.conditions, "Ready");
const lockOf = (address: string) => site.kube.get(subnetAddresses, address);
const lockHas = (address: string, spec: object) =>
  eventually(async () => expect((await lockOf(address))?.spec).toMatchObject(spec));
const isFreed = (address: string) => eventually(async () => expect(await lockOf(address)).toBeUndefined());
const statusHas = (name: string, status: object) =>
  eventually(async () => expect((await site.kube.get(subnets, name)).status).toMatchObject(status));

/** Gives a machine the Subnet's one address. */
async function provisionedIn(net: number, options?: object) {
  await apply(manifest(net));
  return site.provisioned(options, { subnetRef: { name: `net-${net}` } });
}

test.concurrent("a mistake in a Subnet is refused at apply, by name", async () => {
  const reservations = ["10.1.0.2", "10.1.0.3"].map((address) => ({ mac: "52:54:00:00:00:01", address }));
  for (const [spec, message] of [
    [{ cidr: "10.1.0.0" }, "spec.cidr: .*must be an IPv4 network"],
    [{ cidr: "fd00::/64" }, "spec.cidr: .*must be an IPv4 network"],
    [{ cidr: "10.1.0.5/24" }, "spec.cidr: .*has host bits set"],
    [{ router: "10.2.0.1" }, "router is not inside cidr"],
    [{ staticPools: [] }, "hands out no address"],
    [{ staticPools: [range(1, 10, 300)] }, "staticPools.0..end: .*must be an IPv4 address"],
    [{ staticPools: [range(1, 100, 20)] }, "staticPools.0.: .*runs backwards"],
    [{ dhcp: { pools: [range(2, 10, 20)] } }, "a range of dhcp.pools is not inside cidr"],
    [{ staticPools: [range(1, 1, 9)] }, "holds the router's address 10.1.0.1"],
    [{ dhcp: { pools: [range(1, 5, 20)] } }, "staticPools.0. .* overlaps dhcp.pools.0."],
    [{ dhcp: { reservations } }, "reservations.1. has the MAC"],
  ]) {
    await expect(apply(manifest(1, spec))).rejects.toThrow(new RegExp(message));
  }
  const wider = manifest(1, { cidr: "10.1.0.0/16" }, "wider");
  await expect(apply(manifest(1), wider)).rejects.toThrow("cidr (10.1.0.0/16) overlaps Subnet net-1 (10.1.0.0/24)");
  await apply(manifest(1, { cidr: "10.1.0.0/16" }));
  await statusHas("net-1", { free: 1, observedGeneration: 2, conditions: [{ type: "Ready", status: "True" }] });
});

test.concurrent(
  "claims wait for a Subnet and for its last address, which is free again only after the wipe",
  async () => {
    const machines = await Promise.all([site.available(), site.available()]);
    const claims = await Promise.all(machines.map((each) => site.claimMachine(each, { subnetRef: { name: "net-3" } })));
    await Promise.all(claims.map((claim) => site.claimReaches(claim, "Pending", "SubnetNotFound")));
    await apply(manifest(3, { dns: ["10.3.0.2"] }));

    const owner = await eventually(async () => (await lockOf("10.3.0.10")).spec.owner);
    const [won, lost] = owner.endsWith(claims[0].metadata.name) ? [0, 1] : [1, 0];
    await site.claimReaches(claims[lost], "Pending", "SubnetFull");
    await site.runs(machines[won], claims[won]);
    await site.reaches(machines[lost], "Available");
    expect((await site.kube.get(serverClaims, claims[won])).status.addresses).toEqual([
      { type: "InternalIP", address: "10.3.0.10" },
    ]);
    expect(machines[won].configs).toEqual([claims[won].config]);
    await statusHas("net-3", { claimed: 1, free: 0 });

    machines[won].quirks.agentHangsInWipe = true;
    await site.release(claims[won]);
    await site.reaches(machines[won], "Wiping");
    await isIn(machines[won], "agent");
    expect(bootOf(machines[won], "agent")).not.toContain("10.3.0.10");
    await lockHas("10.3.0.10", { owner });
    machines[won].quirks.agentHangsInWipe = false;
    machines[won].powerCycle();

    await site.runs(machines[lost], claims[lost]);
    expect(bootOf(machines[lost], "installer")).toMatch(
      / ip=10\.3\.0\.10::10\.3\.0\.1:255\.255\.255\.0::\w*:none:10\.3\.0\.2 /,
    );
    await site.release(claims[lost]);
    await isFreed("10.3.0.10");
    await statusHas("net-3", { claimed: 0, free: 1 });
  },
);

test.concurrent("a MetalMachine's Talos keeps its address, on the NIC that booted", async () => {
  const machine = await site.available({ talos: true, macs: [randomMac(), randomMac()], bootNic: 1 });
  const cluster = await WorkloadCluster.create(site, { name: "static" });
  const metalMachine = await cluster.addMachine({ config: talosConfig });
  const spec = { subnetRef: { name: "net-4" }, serverRef: { name: await nameOf(machine) } };
  await apply(manifest(4));
  // The simulated Talos reports these through SideroLink, which would hide what Ingot says by itself.
  machine.quirks.addresses = [];
  await site.kube.patch(metalMachines, metalMachine, { spec });
  await site.reaches(machine, "Provisioned");

  expect(networkIn(machine.configs[0]).interfaces).toMatchObject([
    { deviceSelector: { hardwareAddr: machine.macs[1] }, addresses: ["10.4.0.10/24"] },
  ]);
  const { status } = await cluster.reaches(metalMachine, "Allocated");
  expect(status.addresses).toContainEqual({ type: "InternalIP", address: "10.4.0.10" });
  await lockHas("10.4.0.10", { owner: `MetalMachine/default/${metalMachine.metadata.name}` });
});

test.concurrent("a machine whose boot NIC is its second, on a tagged VLAN, is told both", async () => {
  const machine = await site.discovered({ macs: [randomMac(), randomMac()], bootNic: 1 });
  const boot = { mac: machine.macs[1], vlan: 40, address: "fd00:5::5/64", router: "fd00:5::1" };
  await site.edit(machine, { spec: { boot } });
  Object.assign(machine.quirks, { bootVlan: 40 });
  await machine.powerOff();
  machine.powerOn();
  await site.accept(machine);
  await site.reaches(machine, "Available");
  expect(bootOf(machine, "agent")).toMatch(
    new RegExp(`sidero.mac=${boot.mac} .* ingot.vlan=40 ingot.address=fd00:5::5/64 ingot.router=fd00:5::1`),
  );

  await site.runs(machine, await site.claimMachine(machine, { config: talosConfig }));
  expect(bootOf(machine, "installer")).toMatch(/ vlan=(\w+\.40):\w+ ip=\[fd00:5::5\]::\[fd00:5::1\]:64::\1:none /);
  expect(networkIn(machine.configs[0]).interfaces).toMatchObject([
    { vlans: [{ vlanId: 40, addresses: ["fd00:5::5/64"] }] },
  ]);
});

test.concurrent("an address outlasts a delayed release, its Subnet, and a deletion that wipes nothing", async () => {
  const spec = { releasePolicy: { delayMinutes: 60 }, selector: { matchLabels: { delayed: "yes" } } };
  await site.kube.create(serverClasses, { metadata: { name: "delayed" }, spec });
  const { machine, claim } = await provisionedIn(6);
  await site.edit(machine, { metadata: { labels: { delayed: "yes" } } });
  const { uid } = (await lockOf("10.6.0.10")).metadata;
  await site.release(claim);
  await site.reaches(machine, "Released");
  await site.kube.delete(subnets, "net-6");

  const { namespace, name } = claim.metadata;
  const again = await site.kube.create(serverClaims, { metadata: { namespace, name }, spec: claim.spec });
  expect((await site.claimReaches(again, "Provisioned")).status.addresses[0].address).toBe("10.6.0.10");

  await site.kube.patch(serverClaims, again, { metadata: { annotations: { "ingot.dev/paused": "true" } } });
  await site.release(again);
  await site.reaches(machine, "Held");
  await site.kubectl("delete", "server", await nameOf(machine));
  await eventually(async () =>
    expect(ready(await lockOf("10.6.0.10"))).toMatchObject({ status: "False", reason: "OwnerGone" }),
  );
  expect((await lockOf("10.6.0.10")).metadata.uid).toBe(uid);
});

test.concurrent("an address moves to a new mainboard, and a second machine with it is reported", async () => {
  const { machine, claim } = await provisionedIn(7, { bmc: "none" });
  const old = await nameOf(machine);
  await machine.powerOff();
  await machine.changeHardware({ uuid: randomUUID(), macs: [randomMac(), randomMac()] });
  machine.powerOn();
  const next = (await site.reaches(machine, "Discovered")).metadata.name;
  await ingotSucceeds(site.stack.kubernetes.kubeconfig, "replace", old, next);
  await lockHas("10.7.0.10", { server: next });

  await site.kube.patch(servers, old, { spec: { boot: { address: "10.7.0.10/24" } } });
  await eventually(async () => expect(ready(await lockOf("10.7.0.10"))?.message).toContain(`${next} and ${old} both`));
  await site.kubectl("delete", "server", old);
  await eventually(async () => expect(ready(await lockOf("10.7.0.10"))?.status).toBe("True"));
  await eventually(async () =>
    expect((await site.claimReaches(claim, "Provisioned")).status.addresses[0].address).toBe("10.7.0.10"),
  );
});

(hasIpv6 ? test.concurrent : test.skip)("a machine reaches every service by IPv6", async () => {
  const machine = await site.available({ talos: true });
  await site.runs(machine, await site.claimMachine(machine, { config: talosConfig }));
  const { http, agentApi, metadata } = site.stack.addresses;
  expect([http, agentApi, metadata]).toEqual(Array(3).fill(expect.stringMatching(/^\[::1\]:\d+$/)));
  expect(bootOf(machine, "agent")).toContain(`sidero.endpoint=${http} ingot.api=${agentApi} `);
  expect(bootOf(machine, "installer")).toContain(`talos.config=http://${metadata}/configdata?`);
  expect(bootOf(machine, "installer")).toContain(`siderolink.api=grpc://${http}?jointoken=`);
  expect(machine.configs[0]).toContain(`grpc://${http}?jointoken=`);
});

test.concurrent("agent-api answers a client that leaves the brackets off an IPv6 host", async () => {
  const session = connect(`https://${site.stack.addresses.agentApi}`, { rejectUnauthorized: false });
  const path = "/ingot.agent.v1.AgentService/Register";
  const headers = { ":method": "POST", ":path": path, ":authority": "::1:80", "content-type": "application/json" };
  const [answer] = await once(session.request(headers).end("{}"), "response");
  session.destroy();
  expect(answer[":status"]).toBe(401);
});

test.concurrent("a virtual-media machine takes its reservation, into the agent and into a Talos config", async () => {
  const quirks = { noDhcp: true, bootFirst: "disk", macs: [randomMac(), randomMac()], bootNic: 1 };
  const machine = await site.rack({ bmc: "redfish", ...quirks });
  machine.quirks.installerMayReboot = () => Promise.resolve(machine.media === undefined);
  await apply(manifest(8, { dhcp: { reservations: [{ mac: machine.macs[1], address: "10.8.0.2" }] } }));
  await statusHas("net-8", { free: 1 });
  const { endpoint, user, password: pass, fingerprint } = machine.redfish;
  const bmc = { interface: "redfish", endpoint, user, pass, tls: { fingerprint } };
  const spec = { accepted: true, bmc, boot: { method: "virtualMedia" } };
  await site.kube.create(servers, { metadata: { name: machine.uuid.toLowerCase() }, spec });
  await site.reaches(machine, "Available");
  expect(bootOf(machine, "agent")).toContain("ingot.address=10.8.0.2/24 ingot.router=10.8.0.1");

  await site.runs(machine, await site.claimMachine(machine, { config: talosConfig }));
  expect(networkIn(machine.configs[0]).interfaces).toMatchObject([{ addresses: ["10.8.0.2/24"] }]);
});

test("a restore locks running machines' addresses again, and uses the older of two Subnets", async () => {
  const { controller } = site.stack.services;
  await provisionedIn(9);
  const { spec } = await lockOf("10.9.0.10");
  await controller.stop();
  // With the webhook away, nothing refuses this.
  await apply(manifest(9, { cidr: "10.9.0.0/16", staticPools: [range(9, 20, 20)] }, "younger"));
  const copies = await copiesOf(site.kube);
  await loseEverything(site.kube);
  await site.kubectl("delete", "subnetaddresses", "--all");
  await createCopies(site.kube, copies);
  await controller.start();

  await lockHas("10.9.0.10", spec);
  await statusHas("net-9", { claimed: 1, free: 0 });
  await statusHas("younger", {
    conditions: [{ status: "False", message: expect.stringContaining("overlaps Subnet net-9") }],
  });
  const claim = await site.claim({ serverRef: { name: "none" }, subnetRef: { name: "younger" } });
  await site.claimReaches(claim, "Pending", "SubnetNotReady");
  await site.kube.delete(subnets, "net-9");
  await statusHas("younger", { free: 1, conditions: [{ status: "True" }] });
});

ipv6Test("with IPv6 alone, iPXE's script names that address, and WireGuard is relayed", async () => {
  await using leader = createSocket("udp6", (data, from) => leader.send(data, from.port, from.address));
  await once(leader.bind(0, "::1"), "listening");
  const [bootService, port] = [site.stack.services["boot-service"], await reservePort()];
  await bootService.stop();
  await bootService.start({
    "pxe-endpoint": "",
    "wireguard-upstream": `[::1]:${leader.address().port}`,
    "wireguard-port": port,
  });

  const { http } = site.stack.addresses;
  expect(await (await fetch(`http://${http}/boot.ipxe`)).text()).toContain(` http://${http}/ipxe?`);
  await using machine = createSocket("udp6");
  const handshake = Buffer.concat([Buffer.of(1)], 148);
  machine.send(handshake, port, "::1");
  expect((await once(machine, "message"))[0].equals(handshake)).toBe(true);
});
