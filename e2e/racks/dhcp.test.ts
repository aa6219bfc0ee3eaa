import { randomUUID } from "node:crypto";
import { readFile } from "node:fs/promises";
import { servers, type Subnet, subnetAddresses, subnets } from "@ingot/api";
import { type DhcpMessage, DhcpOption, MessageType, messageTypeOf } from "@ingot/dhcp";
import { eventually } from "@ingot/local-cluster";
import type { MachineOptions } from "@ingot/simulator";
import type { Stack } from "@ingot/stack";
import { fetchTftp } from "@ingot/tftp";
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { askDhcp, DhcpClient, tellDhcp } from "../src/site/dhcp-client.ts";
import { ingotSucceeds, randomMac, Site, writesOf } from "../src/site/index.ts";

type Replica = Stack["services"]["boot-service"] & { port: number };
type Dhcp = NonNullable<Subnet["spec"]["dhcp"]>;

let site: Site;
let first: Replica;
let second: Replica;
let both: number[];
let networks = 0;

beforeAll(async () => {
  site = await Site.open({ audit: true, set: { "boot-service": { "log-level": "debug", "offer-timeout": "3s" } } });
  const added = await site.stack.addReplica("boot-service");
  first = Object.assign(site.stack.services["boot-service"], { port: Number(site.stack.network.dhcp.split(":")[1]) });
  second = Object.assign(added, { port: Number(added.flags["dhcp-port"]) });
  both = [first.port, second.port];
});

afterAll(() => site?.[Symbol.asyncDispose]());

/** A /24 of its own, with a pool of `size` addresses from .100, and reservations by their last number. */
async function addSubnet(size: number, reserved: Record<number, string> = {}, more: Partial<Dhcp> = {}) {
  const name = `net-${++networks}`;
  const at = (host: number | string) => `10.9.${name.slice(4)}.${host}`;
  const probe = new DhcpClient(at(1));
  const reservations = Object.entries({ ...reserved, 2: probe.mac }).map(([host, mac]) => ({ mac, address: at(host) }));
  const pools = size > 0 ? [{ start: at(100), end: at(99 + size) }] : [];
  const spec = { cidr: `${at(0)}/24`, router: at(1), dhcp: { pools, reservations, leaseSeconds: 600, ...more } };
  await site.kube.create(subnets, { metadata: { name }, spec });
  await Promise.all(both.map((port) => askDhcp([port], probe.discover())));
  return { name, at, client: (mac?: string) => new DhcpClient(at(1), mac) };
}

const typeOf = async (ports: number[], message: DhcpMessage) => messageTypeOf(await askDhcp(ports, message));
const recordOf = async (address: string) => (await site.kube.get(subnetAddresses, address))?.spec;
const isGone = (address: string) => eventually(async () => expect(await recordOf(address)).toBeUndefined());
const pxe = (architecture = 7): [number, Buffer] => [DhcpOption.clientArchitecture, Buffer.of(0, architecture)];

async function logOf({ log }: Replica, mac: string): Promise<string> {
  return (await readFile(log, "utf8"))
    .split("\n")
    .filter((line) => line.includes(mac))
    .join("\n");
}

/** Repeats the message until the replica's log says that it was ignored for this reason. */
function isIgnored(replica: Replica, message: DhcpMessage, reason: string): Promise<void> {
  return eventually(async () => {
    await tellDhcp([replica.port], message);
    expect(await logOf(replica, message.chaddr)).toContain(`"reason":"${reason}"`);
  });
}

async function metric({ health }: Replica, series: string): Promise<number> {
  const lines = (await (await fetch(`http://${health}/metrics`)).text()).split("\n");
  return Number(lines.find((line) => line.startsWith(`ingot_boot_${series} `))?.split(" ")[1] ?? 0);
}

const tftpPort = () => Number(site.stack.network.tftp.split(":")[1]);
const timelineOf = (name: string) => ingotSucceeds(site.stack.kubernetes.kubeconfig, "timeline", name);

describe("with two replicas", () => {
  test.concurrent.each([
    ["bios", 11],
    ["uefi", 12],
    ["uefi-http", 13],
  ] as const)("%s firmware that ignores proxy offers boots from a reservation", async (firmware, host) => {
    const mac = randomMac();
    const { at } = await addSubnet(0, { [host]: mac });
    const machine = await site.discovered({ firmware, macs: [mac], relayedFrom: at(1), ignoresProxyOffers: true });
    expect(machine.consoleLog.filter((line) => line.startsWith("Leased"))).toEqual(Array(2).fill(`Leased ${at(host)}`));
  });

  test.concurrent(
    "without a reservation it is reported as offered and never fetched; others boot by proxy",
    async () => {
      const { at } = await addSubnet(0);
      const deaf = await site.rack({ relayedFrom: at(1), ignoresProxyOffers: true });
      await site.kube.create(servers, { metadata: { name: deaf.uuid }, spec: {} });
      deaf.powerOn();
      const other = await site.discovered({ relayedFrom: at(1) });
      expect(other.consoleLog.join()).not.toContain("Leased");
      await eventually(async () => expect(await logOf(first, deaf.macs[0])).toContain("ignores proxy offers"));
      await deaf.powerOff();
      await eventually(async () => expect(await timelineOf(deaf.uuid)).toContain("give it a reservation"));
    },
  );

  test.concurrent.each<[string, MachineOptions["dhcpQuirks"]]>([
    ["a proxy", ["wantsEchoes", "readsFileAsCString", "nulEndsText", "countsUserClass"]],
    ["a proxy", ["sendsNoUuid", "readsHeaderOnly", "padsOptions", "splitsOptions", "overloadsFile"]],
    ["a Subnet", ["wantsEchoes", "wantsAskedAddress", "readsFileAsCString", "nulEndsText", "splitsOptions"]],
    ["a Subnet", ["sendsNoUuid", "readsHeaderOnly", "padsOptions", "overloadsFile", "countsUserClass"]],
  ])("from %s, firmware with the quirks %j loads iPXE once, and then the agent", async (role, dhcpQuirks) => {
    const relayedFrom = role === "a Subnet" ? (await addSubnet(1)).at(1) : "";
    const machine = await site.discovered({ firmware: "uefi", dhcpQuirks, relayedFrom });
    expect(machine.bootFailures).toEqual([]);
    expect(machine.consoleLog.filter((line) => line.startsWith("Loaded"))).toEqual([
      expect.stringContaining("snp.efi"),
    ]);
  });

  test.concurrent("a machine from a pool has its lease on its timeline", async () => {
    const { at, name } = await addSubnet(1);
    const machine = await site.discovered({ relayedFrom: at(1) });
    expect(await timelineOf(machine.uuid)).toContain(`${at(100)} of Subnet ${name}, for 600 s`);
  });

  test.concurrent("what a lease names for each kind of client can be fetched", async () => {
    const client = (await addSubnet(1)).client();
    for (const architecture of [0, 7, 9, 16]) {
      const { file, siaddr } = await askDhcp(both, client.discover([pxe(architecture)]));
      const program = file.startsWith("http:")
        ? Buffer.from(await (await fetch(file)).arrayBuffer())
        : await fetchTftp({ host: siaddr, port: tftpPort(), file, options: { blksize: 1468, windowsize: 16 } });
      expect(program.includes(architecture === 0 ? "PXE->EB" : "PE\0\0")).toBe(true);
    }
  });

  test.concurrent("machines that race for just enough addresses each get one, whatever their client id", async () => {
    const subnet = await addSubnet(12);
    const clients = Array.from({ length: 12 }, () => subnet.client());
    const addresses = await Promise.all(clients.map((client) => client.lease(both)));
    const records = (await site.kube.list(subnetAddresses)).filter(({ spec }) => spec.subnet === subnet.name);
    expect(Object.fromEntries(records.map(({ spec, metadata }) => [metadata.name, spec.mac]))).toEqual(
      Object.fromEntries(clients.map(({ mac }, index) => [addresses[index], mac])),
    );
    expect(new Set(addresses).size).toBe(12);
    const id: [number, Buffer] = [DhcpOption.clientIdentifier, Buffer.from("linux")];
    expect(await Promise.all(clients.map((client) => client.lease(both, [id])))).toEqual(addresses);
  });

  test.concurrent("of two machines that ask different replicas for one address at once, one is refused", async () => {
    const { at, client } = await addSubnet(5);
    for (const address of [100, 101, 102].map(at)) {
      const answers = await Promise.all(both.map((port) => typeOf([port], client().select(address))));
      expect(answers.toSorted()).toEqual([MessageType.ack, MessageType.nak]);
    }
  });

  test.concurrent("both offer the same address, and bind none when another server is chosen", async () => {
    const client = (await addSubnet(100)).client();
    const [one, other] = await Promise.all(both.map((port) => askDhcp([port], client.discover())));
    expect(one.yiaddr).toBe(other.yiaddr);
    await isIgnored(first, client.select(one.yiaddr, "10.0.0.2"), "other-server");
    expect(await recordOf(one.yiaddr)).toBeUndefined();
  });

  test.concurrent("a full pool says so, and has room again after a release by the holder alone", async () => {
    const { at, name, client } = await addSubnet(1);
    const [holder, waiting] = [client(), client()];
    await holder.lease([first.port]);
    await isIgnored(first, waiting.release(at(100)), "no-record");
    await isIgnored(first, waiting.discover(), "pool-full");
    expect(await logOf(first, waiting.mac)).toContain(`Subnet ${name} has no free address`);
    expect(await metric(first, `dhcp_unserved_total{subnet="${name}",reason="pool-full"}`)).toBeGreaterThan(0);

    await tellDhcp([first.port], holder.release(at(100)));
    await isGone(at(100));
    expect(await waiting.lease([second.port])).toBe(at(100));
  });

  test.concurrent("a release that lands after its client has leased again is undone", async () => {
    const { at, client } = await addSubnet(1);
    const holder = client();
    await holder.lease([first.port]);
    // What a replica writes for a release that it hears now.
    const freeAfter = new Date(Date.now() - 120_000).toISOString();
    await holder.lease([second.port]);
    await site.kube.patch(subnetAddresses, at(100), { spec: { freeAfter } });
    await eventually(async () => {
      const record = await recordOf(at(100));
      expect([record?.mac, record?.freeAfter]).toEqual([holder.mac, undefined]);
    });
  });

  test.concurrent("a declined address is kept from everyone until its cool-off is over", async () => {
    const { at, client } = await addSubnet(1);
    const machine = client();
    await machine.lease([first.port]);
    await tellDhcp(both, machine.decline(at(100)));
    await eventually(async () => expect(await recordOf(at(100))).toMatchObject({ use: "Declined" }));
    await isIgnored(second, machine.discover(), "pool-full");

    await site.kube.patch(subnetAddresses, at(100), { spec: { freeAfter: new Date(0).toISOString() } });
    expect(await client().lease(both)).toBe(at(100));
  });

  test.concurrent("a lease that is deleted by hand goes to nobody else, and is bound again by a renewal", async () => {
    const { at, client } = await addSubnet(1);
    const holder = client();
    await holder.lease([first.port]);
    await isIgnored(second, client().discover(), "pool-full");
    await site.kube.delete(subnetAddresses, at(100));
    await eventually(async () => {
      await askDhcp([first.port], holder.renew(at(100)));
      expect(await recordOf(at(100))).toMatchObject({ mac: holder.mac });
    });

    await site.kube.delete(subnetAddresses, at(100));
    // The same watch brings this, so it shows that the replica has seen the deletion.
    const marker = await addSubnet(1);
    await marker.client().lease([first.port]);
    await isIgnored(second, marker.client().discover(), "pool-full");
    expect(await typeOf([second.port], client().select(at(100)))).toBe(MessageType.nak);
  });

  test.concurrent("a full pool gives notice on silent leases, and takes back only the one that stays so", async () => {
    const { at, client } = await addSubnet(2, {}, { leaseSeconds: 10, graceSeconds: 60 });
    const [alive, gone, waiting] = [client(), client(), client()];
    const [kept, lost] = [await alive.lease(both), await gone.lease(both)];
    const leasedAt = Date.now();
    await eventually(async () => {
      await tellDhcp([second.port], waiting.discover());
      for (const address of [100, 101].map(at)) expect((await recordOf(address))?.freeAfter).toBeDefined();
    });
    expect(Date.parse((await recordOf(lost))?.freeAfter ?? "")).toBeGreaterThan(leasedAt + 70_000);
    await eventually(async () => {
      expect(await typeOf([first.port], alive.renew(kept))).toBe(MessageType.ack);
      expect((await recordOf(kept))?.freeAfter).toBeUndefined();
    });
    expect(await typeOf([second.port], waiting.select(lost))).toBe(MessageType.nak);

    await site.kube.patch(subnetAddresses, lost, { spec: { freeAfter: new Date(0).toISOString() } });
    expect(await waiting.lease([second.port])).toBe(lost);
    expect(await typeOf([second.port], gone.renew(lost))).toBe(MessageType.nak);
  });

  test.concurrent(
    "a reservation waits for the address's holder to be refused, and a deleted Subnet refuses",
    async () => {
      const { at, name, client } = await addSubnet(2);
      const [holder, heir] = [client(), client()];
      const address = await holder.lease([first.port]);
      await site.kube.patch(subnets, name, { spec: { dhcp: { reservations: [{ mac: heir.mac, address }] } } });
      await eventually(async () => expect(await typeOf([first.port], holder.renew(address))).toBe(MessageType.nak));
      await isIgnored(first, heir.discover(), "reservation-taken");

      const next = await holder.lease([first.port]);
      expect([next, await heir.lease([first.port])].toSorted()).toEqual([at(100), at(101)]);
      expect(await recordOf(address)).toMatchObject({ mac: heir.mac });

      await site.kube.delete(subnets, name);
      await eventually(async () => expect(await typeOf([first.port], holder.renew(next))).toBe(MessageType.nak));
      expect(await askDhcp([first.port], holder.discover([pxe()]))).toMatchObject({
        yiaddr: "0.0.0.0",
        file: "snp.efi",
      });
    },
  );

  test.concurrent("a Subnet with only static pools leaves boot-service a proxy", async () => {
    const spec = { cidr: "10.10.0.0/24", staticPools: [{ start: "10.10.0.10", end: "10.10.0.20" }] };
    await site.kube.create(subnets, { metadata: { name: "static" }, spec });
    await addSubnet(0);
    const offer = await askDhcp(both, new DhcpClient("10.10.0.1").discover([pxe()]));
    expect(offer).toMatchObject({ yiaddr: "0.0.0.0", file: "snp.efi" });
  });
});

describe("one at a time", () => {
  test("a flood of made-up MACs is cut short, and a known machine is served", async () => {
    const mac = randomMac();
    const { at, client } = await addSubnet(150, { 50: mac });
    await eventually(async () => {
      await tellDhcp([first.port], ...Array.from({ length: 100 }, (_, index) => client().select(at(100 + index))));
      expect(await metric(first, 'drops_total{protocol="dhcp",reason="rate-limited"}')).toBeGreaterThan(0);
    });
    expect(await client(mac).lease([first.port])).toBe(at(50));
  });

  test("the filters keep strangers from an offer, a lease and a token, and let a Server's UUID in", async () => {
    const [reserved, denied, unlisted, stranger, byUuid] = ["aa:01", "dd:01", "bb:01", "aa:02", "aa:03"].map(
      (end) => `06:00:00:00:${end}`,
    );
    const { at, client } = await addSubnet(5, { 50: reserved, 51: denied, 52: unlisted });
    const uuid = randomUUID();
    await site.kube.create(servers, { metadata: { name: uuid }, spec: {} });
    await first.stop();
    await first.start({
      "allow-macs": "06-00-00-00-AA,0600.0000.dd",
      "deny-macs": "06000000DD01",
      "known-servers-only": true,
    });
    const ipxe = (query: string) => fetch(`http://${site.stack.addresses.http}/ipxe?${query}`);

    for (const [mac, reason, flag] of [
      [denied, "mac-denied", "--deny-macs"],
      [unlisted, "mac-not-allowed", "--allow-macs"],
      [stranger, "unknown-machine", "--known-servers-only"],
    ]) {
      await isIgnored(first, client(mac).discover([pxe()]), reason);
      await isIgnored(first, new DhcpClient("10.200.0.1", mac).discover([pxe()]), reason);
      const response = await ipxe(`uuid=${randomUUID()}&mac=${mac}`);
      expect([response.status, await response.text()]).toEqual([404, expect.stringContaining(flag)]);
      const file = `grub/ask?uuid=${randomUUID()}&mac=${mac}&serial=`;
      const grub = String(await fetchTftp({ host: "127.0.0.1", port: tftpPort(), file }));
      expect([grub.includes(flag), grub.includes("ingot.token=")]).toEqual([true, false]);
    }
    expect((await ipxe(`uuid=${randomUUID()}`)).status).toBe(404);
    expect(await client(reserved).lease([first.port])).toBe(at(50));
    expect(await (await ipxe(`uuid=${randomUUID()}&mac=${reserved}`)).text()).toContain("ingot.token=");

    // Its firmware sends the UUID. Linux does not, and by then boot-service has restarted.
    const machine = client(byUuid);
    await isIgnored(first, machine.discover(), "unknown-machine");
    const address = await machine.lease([first.port], [[97, Buffer.from(`00${uuid.replaceAll("-", "")}`, "hex")]]);
    await first.kill();
    await first.start();
    expect(await machine.lease([first.port])).toBe(address);
    const booted = await site.rack({ uuid, macs: [byUuid], relayedFrom: at(1) });
    booted.powerOn();
    await eventually(() => expect(booted.consoleLog.join()).toContain("not accepted"));
  });

  test("a Subnet that is stored with a fault goes on renewing, and a replica that never saw it sound is silent", async () => {
    both = [second.port];
    const { at, name, client } = await addSubnet(2);
    const holder = client();
    const address = await holder.lease(both);
    await site.stack.services.controller.stop();
    await site.kube.patch(subnets, name, { spec: { dhcp: { pools: [{ start: at(1), end: at(101) }] } } });
    await eventually(async () => expect((await askDhcp(both, client().discover([pxe()]))).yiaddr).toBe("0.0.0.0"));
    for (const message of [holder.renew(address), holder.reboot(address)]) {
      expect(await askDhcp(both, message)).toMatchObject({ yiaddr: address });
    }

    await second.kill();
    await second.start();
    await eventually(async () => {
      await tellDhcp(both, holder.renew(address));
      expect(await metric(second, 'drops_total{protocol="dhcp",reason="subnet-faulty"}')).toBeGreaterThan(0);
    });
    expect(await metric(second, "dhcp_naks_total")).toBe(0);
    await site.stack.services.controller.start();
  });

  test("leases outlive a crash, renewals write nothing, and both go on without the API server", async () => {
    const mac = randomMac();
    both = [second.port];
    const { at, client } = await addSubnet(5, { 50: mac });
    const bound = client();
    const address = await bound.lease(both);
    await second.kill();
    await second.start();
    for (const message of [bound.renew(address), bound.reboot(address), bound.select(address)]) {
      expect(await askDhcp(both, message)).toMatchObject({ yiaddr: address });
    }
    const writes = (await writesOf(site.stack)).filter((line) => line.includes(` ${address} `));
    expect(writes.filter((line) => line.includes("boot-service"))).toEqual([expect.stringContaining("create")]);

    await site.stack.kubernetes.stopApiServer();
    const newcomer = client();
    await isIgnored(second, newcomer.select(at(address === at(100) ? 101 : 100)), "api-server-down");
    expect(await client(mac).lease(both)).toBe(at(50));
    // Once the caches are stale, not even an offer is made.
    await isIgnored(second, client().discover(), "api-server-down");
    expect((await askDhcp(both, bound.renew(address))).options.get(DhcpOption.leaseTime)?.readUInt32BE()).toBe(600);
    expect(await bound.lease(both)).toBe(address);
    expect(await client(mac).lease(both)).toBe(at(50));
  });
});
