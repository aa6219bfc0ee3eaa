import { randomUUID } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type Subnet, subnetAddresses, subnets } from "@ingot/api";
import { eventually, type RunningProcess } from "@ingot/local-cluster";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { command } from "../../src/lab/command.ts";
import { clientEvents, clientScript, startIn } from "../../src/lab/dhcp-programs.ts";
import { afterBoot, createVm, labContext, type LabNetwork, type LabStack } from "../../src/lab/index.ts";
import { startLabStack, startNetwork, type Vm } from "../../src/lab/index.ts";
import { ip } from "../../src/lab/network.ts";
import { addClient, type Relay, startRelay } from "../../src/lab/relay.ts";

// 10.77.0 has Ingot alone. Behind the relay, dnsmasq serves 10.78.0 and Ingot serves 10.79.0.
let network: LabNetwork;
let relay: Relay;
let stack: LabStack;

const pools = (prefix: string) => [{ start: `${prefix}.100`, end: `${prefix}.150` }];
const settings = { dns: ["10.77.0.53", "10.77.0.54"], ntp: ["10.77.0.123"], domain: "lab.example", mtu: 1400 };
const specs: Record<string, Subnet["spec"]> = {
  near: {
    ...settings,
    cidr: "10.77.0.0/24",
    router: "10.77.0.254",
    dhcp: {
      pools: pools("10.77.0"),
      reservations: [{ mac: "52-54-00-77-05-0A", address: "10.77.0.60", hostname: "reserved" }],
      leaseSeconds: 600,
    },
  },
  far: { ...settings, cidr: "10.79.0.0/24", router: "10.79.0.1", dhcp: { pools: pools("10.79.0"), leaseSeconds: 30 } },
  office: { cidr: "10.80.0.0/24", dhcp: { pools: pools("10.80.0"), leaseSeconds: 600 } },
};

beforeAll(async () => {
  network = await startNetwork({ dhcp: false, dnsmasqArgs: ["--dhcp-range=10.78.0.100,10.78.0.150,255.255.255.0"] });
  relay = await startRelay(network, ["10.78.0", "10.79.0"]);
  await addClient("office");
  await ip("addr add 10.80.0.1/24 dev office");
  stack = await startLabStack(network, { set: { "boot-service": { "dhcp-interfaces": "br0" } } });
  for (const [name, spec] of Object.entries(specs)) await stack.kube.create(subnets, { metadata: { name }, spec });
});

afterAll(async () => {
  for (const part of [stack, relay, network]) await part?.[Symbol.asyncDispose]();
});

async function boot(on: LabNetwork, firmware: "uefi" | "bios", mac: string): Promise<Vm> {
  const vm = await createVm(on, { name: firmware, firmware, mac, uuid: randomUUID(), serial: "S", disks: [] });
  vm.bootNext("network");
  vm.powerOn();
  return vm;
}

async function leasesOf(mac: string): Promise<string[]> {
  const all = await stack.kube.list(subnetAddresses);
  return all.filter(({ spec }) => spec.mac === mac).map(({ metadata }) => metadata.name);
}

const udhcpc = (namespace: string, ...args: string[]): RunningProcess =>
  startIn(namespace, "busybox", ["udhcpc", "-f", "-i", "eth0", "-s", clientScript, "-T", "1", "-A", "1", ...args]);

function told(client: RunningProcess, event: string): Promise<Record<string, string>> {
  return eventually(() => {
    const found = clientEvents(client).find((each) => each.event === event);
    if (!found) throw new Error(`${client.name} has not got to ${event}:\n${client.output()}`);
    return found;
  });
}

async function served(subnet: string, message: string): Promise<number> {
  const text = await (await fetch(`http://${stack.services["boot-service"].health}/metrics`)).text();
  return Number(new RegExp(`dhcp_served_total{subnet="${subnet}",message="${message}"} (\\d+)`).exec(text)?.[1] ?? 0);
}

test.concurrent("with Ingot as the only DHCP server, firmware, iPXE and the agent share one address", async () => {
  await using vm = await boot(network, "uefi", "52:54:00:77:05:01");
  const server = await afterBoot(() => stack.serverOf(vm));
  const leases = await leasesOf(vm.spec.mac);
  expect(leases).toEqual([expect.stringMatching(/^10\.77\.0\.1[0-5]\d$/)]);
  expect(await vm.console()).toContain(`Station IP address is ${leases[0]}`);
  expect(server.spec.hardware?.network?.interfaces?.flatMap(({ addresses }) => addresses)).toContain(`${leases[0]}/24`);
});

test.concurrent("through a relay, a machine gets its address from dnsmasq and its boot from Ingot", async () => {
  await using vm = await boot(relay.behind("10.78.0"), "bios", "52:54:00:77:05:02");
  await afterBoot(() => stack.serverOf(vm));
  expect(await network.dhcpLog()).toMatch(/DHCPACK\(eth0\) 10\.78\.0\.\d+ 52:54:00:77:05:02/);
  expect(await leasesOf(vm.spec.mac)).toEqual([]);
});

test.concurrent("udhcpc gets its reservation with every setting, renews it and releases it", async () => {
  await addClient("near", "br0");
  await ip("-n near link set eth0 address 52:54:00:77:05:0a");
  await using client = udhcpc("near", "-O", "mtu");
  expect(await told(client, "bound")).toEqual({
    ...{ event: "bound", ip: "10.77.0.60", subnet: "255.255.255.0", router: "10.77.0.254", serverid: "10.77.0.1" },
    ...{ dns: "10.77.0.53 10.77.0.54", ntpsrv: "10.77.0.123", domain: "lab.example", mtu: "1400" },
    ...{ hostname: "reserved", lease: "600" },
  });
  expect(await leasesOf("52:54:00:77:05:0a")).toEqual(["10.77.0.60"]);

  process.kill(client.pid, "SIGUSR1");
  expect(await told(client, "renew")).toMatchObject({ ip: "10.77.0.60" });
  expect(await served("near", "renew")).toBeGreaterThan(0);
  process.kill(client.pid, "SIGUSR2");
  await eventually(async () => expect(await leasesOf("52:54:00:77:05:0a")).toEqual([]));
});

test.concurrent("through the relay, dhclient gets a lease, renews and releases it, and takes a NAK", async () => {
  const mac = "52:54:00:77:05:0b";
  await relay.addClient("10.79.0", "remote");
  await ip(`-n remote link set eth0 address ${mac}`);
  const [config, leases] = ["conf", "leases"].map((end) => join(labContext().dir, `dhclient.${end}`));
  await writeFile(config, "initial-interval 1;\nbackoff-cutoff 2;\n");
  await writeFile(leases, "");
  const own = ["-4", "-d", "--no-pid", "-sf", clientScript, "-cf", config, "-lf", leases, "eth0"];
  await using client = startIn("remote", "dhclient", own);

  const { new_ip_address: address, ...rest } = await told(client, "BOUND");
  expect(rest).toMatchObject({ new_routers: "10.79.0.1", new_interface_mtu: "1400", new_ntp_servers: "10.77.0.123" });
  expect(await leasesOf(mac)).toEqual([address]);
  expect(await told(client, "RENEW")).toMatchObject({ new_ip_address: address });

  await client.stop();
  await startIn("remote", "dhclient", ["-r", ...own]).exited;
  await eventually(async () => expect(await leasesOf(mac)).toEqual([]));

  await using again = startIn("remote", "dhclient", own);
  await told(again, "BOUND");
  const moved = { pools: [{ start: "10.79.0.200", end: "10.79.0.200" }], leaseSeconds: 600 };
  await stack.kube.patch(subnets, "far", { spec: { dhcp: moved } });
  await eventually(() => expect(clientEvents(again).at(-1)).toMatchObject({ new_ip_address: "10.79.0.200" }));
  expect(again.output()).toContain("DHCPNAK");
  await eventually(async () => expect(await leasesOf(mac)).toEqual(["10.79.0.200"]));
});

test.concurrent("an interface that is not chosen gets no lease, although a Subnet has its network", async () => {
  await using client = udhcpc("office", "-n", "-t", "5");
  await client.exited;
  expect(client.output()).toContain("no lease, failing");
  expect(await served("office", "discover")).toBe(0);
});

async function snippet(language: string): Promise<string> {
  const page = await readFile(join(import.meta.dirname, "../../../docs/subnets.md"), "utf8");
  return new RegExp(`\`\`\`${language}\n([^]*?)\`\`\``).exec(page)?.[1] ?? "";
}

async function startDnsmasq(file: string): Promise<RunningProcess> {
  await writeFile(file, await snippet("ini"));
  await command("dnsmasq", ["--test", `--conf-file=${file}`]);
  const own = ["--no-daemon", "--port=0", "--no-ping", "--leasefile-ro", "--dhcp-range=10.0.0.100,10.0.0.150"];
  return startIn("dnsmasq", "dnsmasq", [...own, `--conf-file=${file}`]);
}

async function startKea(file: string): Promise<RunningProcess> {
  const own = {
    "interfaces-config": { interfaces: ["eth0"] },
    "lease-database": { type: "memfile", persist: false },
    subnet4: [{ id: 1, subnet: "10.0.0.0/24", pools: [{ pool: "10.0.0.100-10.0.0.150" }] }],
  };
  await writeFile(file, JSON.stringify({ Dhcp4: { ...JSON.parse(await snippet("json")).Dhcp4, ...own } }));
  const check = startIn("kea", "kea-dhcp4", ["-t", file]);
  if ((await check.exited).code !== 0) throw new Error(check.output());
  return startIn("kea", "kea-dhcp4", ["-c", file]);
}

test.concurrent.each([
  ["dnsmasq", startDnsmasq],
  ["kea", startKea],
])("with the lines from the docs, %s names the right file to each kind of client", async (name, start) => {
  const asker = `${name}-ask`;
  await addClient(asker);
  await ip(`netns add ${name}`);
  await ip(`link set ${asker} netns ${name} name eth0 up`);
  await ip(`-n ${name} addr add 10.0.0.2/24 dev eth0`);
  // Kea opens no socket on an interface that has no carrier yet.
  await eventually(async () => expect(await ip(`-n ${name} link show eth0`)).toContain("state UP"));
  await using _server = await start(join(labContext().dir, `${name}.conf`));

  const url = "http://10.0.0.10:8081";
  for (const [architecture, vendor, userClass, file] of [
    ["0000", "PXEClient", "", "undionly.kpxe"],
    ["0007", "PXEClient", "", "snp.efi"],
    ["0009", "PXEClient", "", "snp.efi"],
    ["000b", "PXEClient", "", "snp-arm64.efi"],
    ["0010", "HTTPClient", "", `${url}/tftp/snp.efi`],
    ["0013", "HTTPClient", "", `${url}/tftp/snp-arm64.efi`],
    ["0007", "PXEClient", "iPXE", `${url}/boot.ipxe`],
  ]) {
    const more = userClass ? ["-x", `0x4d:${Buffer.from(userClass).toString("hex")}`] : [];
    await using client = udhcpc(asker, "-q", "-V", vendor, "-x", `0x5d:${architecture}`, ...more);
    const reply = await told(client, "bound");
    expect(reply).toMatchObject({ boot_file: file, ...(file.startsWith("http") ? {} : { siaddr: "10.0.0.10" }) });
    if (vendor === "HTTPClient") expect(reply.vendor).toBe(vendor);
  }
});
