import { command } from "./command.ts";
import { startIn } from "./dhcp-programs.ts";
import { addTap, ip, type LabNetwork, SITE_DHCP } from "./network.ts";

const ROUTER = "router";

export interface Relay extends AsyncDisposable {
  /** For `createVm`: its ports are on the switch of that prefix. */
  behind(prefix: string): LabNetwork;
  addClient(prefix: string, name: string): Promise<void>;
}

/** Makes a network namespace whose eth0 has no address. The cable's other end has the namespace's name. */
export async function addClient(name: string, bridge?: string): Promise<void> {
  await ip(`netns add ${name}`);
  await ip(`link add ${name} type veth peer name eth0 netns ${name}`);
  await ip(`link set ${name} ${bridge ? `master ${bridge} ` : ""}up`);
  await ip(`-n ${name} link set eth0 up`);
}

/**
 * A router at PREFIX.1 of a /24 for each prefix, such as "10.78.0".
 * ISC's dhcrelay on it passes DHCP to boot-service and to the site's dnsmasq, and adds option 82.
 */
export async function startRelay(network: LabNetwork, prefixes: string[]): Promise<Relay> {
  const uplink = await network.addHost(ROUTER);
  await command("ip", ["netns", "exec", ROUTER, "sh", "-c", "echo 1 > /proc/sys/net/ipv4/ip_forward"]);
  const bridgeOf = (prefix: string): string => `far${prefixes.indexOf(prefix)}`;
  for (const prefix of prefixes) {
    const bridge = bridgeOf(prefix);
    for (const line of [
      `link add ${bridge} type bridge forward_delay 0`,
      `link set ${bridge} up`,
      `link add ${bridge}-router type veth peer name ${bridge} netns ${ROUTER}`,
      `link set ${bridge}-router master ${bridge} up`,
      `-n ${ROUTER} addr add ${prefix}.1/24 dev ${bridge}`,
      `-n ${ROUTER} link set ${bridge} up`,
      `route add ${prefix}.0/24 via ${uplink}`,
      `-n ${SITE_DHCP.namespace} route add ${prefix}.0/24 via ${uplink}`,
    ]) {
      await ip(line);
    }
  }
  const downstream = prefixes.flatMap((prefix) => ["-id", bridgeOf(prefix)]);
  const args = ["-4", "-d", "--no-pid", "-a", "-iu", "eth0", ...downstream, network.host, SITE_DHCP.address];
  const relay = startIn(ROUTER, "dhcrelay", args);
  await relay.ready(() => {
    if (!relay.output().includes("Socket/fallback")) throw new Error("it has not started to relay");
  });
  return {
    behind: (prefix) => ({ ...network, addPort: () => addTap(bridgeOf(prefix)) }),
    addClient: (prefix, name) => addClient(name, bridgeOf(prefix)),
    [Symbol.asyncDispose]: () => relay[Symbol.asyncDispose](),
  };
}
