import { reachableHost } from "@ingot/endpoint";
import { bindAddressFlag, flag, type FlagValues, type Service } from "@ingot/service";
import { Subnet } from "./subnet.ts";

function parseHost(text: string): string {
  const host = reachableHost(text) ?? /^[a-z\d][\w.-]{0,252}$/i.exec(text)?.[0];
  if (host) return host;
  throw new Error("expected an IP address or a host name, without a port");
}

function parseLoopbackSubnet(text: string): Subnet {
  const subnet = Subnet.parse(text);
  // Without WireGuard nothing vouches for a source address, so no other host may be able to use one.
  if (subnet.first.startsWith("127.") && subnet.length >= 8 && subnet.length <= 24) return subnet;
  throw new Error("expected a loopback range from /8 to /24, such as 127.83.0.0/16");
}

function parseSubnets(text: string): Subnet[] {
  // Sidero's manifests write "-" for none.
  const items = text === "-" ? [] : text.split(",").map((item) => item.trim());
  return items.filter(Boolean).map((item) => Subnet.parse(item));
}

export const flags = {
  bindAddress: bindAddressFlag,
  port: flag.port({ description: "TCP port of the provisioning API, to which boot-service forwards.", default: 8085 }),
  apiEndpoint: flag.custom({
    description: "The address or host name at which machines reach boot-service.",
    required: true,
    env: ["API_ENDPOINT"],
    placeholder: "HOST",
    parse: parseHost,
  }),
  apiPort: flag.port({ description: "The TCP port at which machines reach boot-service.", default: 8081 }),
  wireguardEndpoint: flag.custom({
    description: "The address or host name to which machines send WireGuard. Unset means --api-endpoint.",
    placeholder: "HOST",
    parse: parseHost,
  }),
  wireguardPort: flag.port({ description: "UDP port of WireGuard, here and at that endpoint.", default: 51_821 }),
  tunnel: flag.enum({
    description: "Which WireGuard to use. auto tries the kernel's, then wireguard-go. none is for simulated machines.",
    values: ["auto", "kernel", "userspace", "none"],
    default: "auto",
  }),
  nodeSubnet: flag.custom({
    description: "With --tunnel=none, the loopback range that machines get their addresses from.",
    placeholder: "CIDR",
    parse: parseLoopbackSubnet,
  }),
  eventsPort: flag.port({ description: "TCP port of the event sink, inside the tunnel.", default: 4002 }),
  logsPort: flag.port({ description: "TCP port of the log receiver, inside the tunnel.", default: 4001 }),
  provisionAuth: flag.enum({
    description: "What a machine must show to get its tunnel. With none, as in Sidero, its UUID is enough.",
    values: ["token", "none"],
    default: "token",
  }),
  negativeAddressFilter: flag.custom({
    description: "Ranges, separated by commas, whose addresses are left out of those that a machine reports.",
    default: "",
    placeholder: "CIDRS",
    parse: parseSubnets,
  }),
};

export type LinkService = Service<FlagValues<typeof flags>>;
