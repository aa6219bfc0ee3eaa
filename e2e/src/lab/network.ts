import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { startProcess } from "@ingot/local-cluster";
import { command } from "./command.ts";
import { labContext } from "./context.ts";

const BRIDGE = "br0";
const SUBNET = "10.77.0";
const DHCP_NAMESPACE = "dhcp";
const FIRST_STATIC_HOST = 11;
const FIRST_BMC_HOST = 201;

export interface LabNetwork extends AsyncDisposable {
  /** The address of the suite's own namespace, where the services listen. */
  host: string;
  /** Adds a switch port, and gives the name of its tap device. */
  addPort(): Promise<string>;
  /** Makes a network namespace whose eth0 is on the switch, and gives its address. */
  addHost(name: string): Promise<string>;
  /** An address that nobody has, and that DHCP will not give out. */
  spareAddress(): string;
  /** Gives the suite's namespace one more address, such as for a BMC. */
  addAddress(): Promise<string>;
  /** The address that DHCP has given to a MAC, if any. */
  leaseOf(mac: string): Promise<string | undefined>;
  dhcpLog(): Promise<string>;
}

export const ip = (line: string): Promise<string> => command("ip", line.split(" "));

export const SITE_DHCP = { namespace: DHCP_NAMESPACE, address: `${SUBNET}.2` };

let taps = 0;

export async function addTap(bridge: string): Promise<string> {
  const tap = `tap${taps++}`;
  await ip(`tuntap add ${tap} mode tap`);
  await ip(`link set ${tap} master ${bridge} up`);
  return tap;
}

interface NetworkOptions {
  /** False leaves this network with no DHCP server: dnsmasq then only sends it IPv6 router advertisements. */
  dhcp?: boolean;
  /** Added to dnsmasq's own. */
  dnsmasqArgs?: string[];
}

/** One switch, with a site's DHCP server on it: dnsmasq, in a second namespace, giving addresses and nothing to boot. */
export async function startNetwork({ dhcp = true, dnsmasqArgs = [] }: NetworkOptions = {}): Promise<LabNetwork> {
  const { dir } = labContext();
  const host = `${SUBNET}.1`;
  for (const line of [
    // Without an address of its own, a bridge changes its MAC as ports come and go.
    `link add ${BRIDGE} address 02:00:00:77:00:01 type bridge forward_delay 0`,
    `addr add ${host}/24 dev ${BRIDGE}`,
    `link set ${BRIDGE} up`,
    `netns add ${DHCP_NAMESPACE}`,
    `link add dhcp0 type veth peer name eth0 netns ${DHCP_NAMESPACE}`,
    `link set dhcp0 master ${BRIDGE} up`,
    `-n ${DHCP_NAMESPACE} addr add ${SITE_DHCP.address}/24 dev eth0`,
    `-n ${DHCP_NAMESPACE} addr add fd77::2/64 dev eth0 nodad`,
    `-n ${DHCP_NAMESPACE} link set eth0 up`,
  ]) {
    await ip(line);
  }

  const leases = join(dir, "dnsmasq.leases");
  const log = join(dir, "dnsmasq.log");
  const dnsmasq = startProcess({
    name: "dnsmasq",
    command: "ip",
    log,
    args: [
      ...["netns", "exec", DHCP_NAMESPACE, "dnsmasq", "--no-daemon", "--conf-file=/dev/null", "--port=0", "--no-ping"],
      ...["--interface=eth0", `--dhcp-leasefile=${leases}`],
      ...(dhcp ? [`--dhcp-range=${SUBNET}.100,${SUBNET}.150,2m`] : []),
      // Without router advertisements, iPXE waits 13 seconds for IPv6 at every start.
      ...["--enable-ra", "--dhcp-range=fd77::,ra-only"],
      ...dnsmasqArgs,
    ],
  });
  await dnsmasq.ready(() => {
    const started = dhcp ? "IP range" : "router advertisement";
    if (!dnsmasq.output().includes(started)) throw new Error("it has not started to serve");
  });

  let addresses = 0;
  let hosts = 0;
  const spareAddress = (): string => `${SUBNET}.${FIRST_STATIC_HOST + hosts++}`;
  return {
    host,
    spareAddress,
    async addHost(name) {
      const address = spareAddress();
      for (const line of [
        `netns add ${name}`,
        `link add ${name} type veth peer name eth0 netns ${name}`,
        `link set ${name} master ${BRIDGE} up`,
        `-n ${name} addr add ${address}/24 dev eth0`,
        `-n ${name} link set lo up`,
        `-n ${name} link set eth0 up`,
      ]) {
        await ip(line);
      }
      return address;
    },
    addPort: () => addTap(BRIDGE),
    async addAddress() {
      const address = `${SUBNET}.${FIRST_BMC_HOST + addresses++}`;
      await ip(`addr add ${address}/24 dev ${BRIDGE}`);
      return address;
    },
    async leaseOf(mac) {
      if (!dhcp) return undefined;
      const rows = (await readFile(leases, "utf8")).split("\n").map((line) => line.split(" "));
      return rows.find((row) => row[1] === mac)?.[2];
    },
    dhcpLog: () => readFile(log, "utf8"),
    [Symbol.asyncDispose]: () => dnsmasq[Symbol.asyncDispose](),
  };
}
