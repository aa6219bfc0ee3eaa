import { subnetAddresses, subnets } from "@ingot/api";
import { addressBytes, decodeDhcp, dhcpMessage, DhcpOption, encodeDhcp, MessageType } from "@ingot/dhcp";
import { figure, type Figure } from "../../bench/benchmark.ts";
import { askDhcp, DhcpClient } from "../../site/dhcp-client.ts";
import { type Flood, floodAddress, portOf, type Scene } from "../flood.ts";
import type { Random } from "../random.ts";
import { mutate } from "./mutate.ts";
import { openSenders, pump } from "./pump.ts";

const at = { giaddr: 24, chaddr: 28, options: 240 };

export function bootOptions(random: Random): [number, Buffer][] {
  const architecture = random.pick([0, 7, 9, 16]);
  const vendorClass = `${architecture < 16 ? "PXE" : "HTTP"}Client:Arch:${String(architecture).padStart(5, "0")}`;
  const always: [number, Buffer][] = [
    [DhcpOption.clientArchitecture, Buffer.of(0, architecture)],
    [DhcpOption.vendorClass, Buffer.from(vendorClass)],
    [DhcpOption.clientUuid, Buffer.of(0, ...random.bytes(16))],
  ];
  const sometimes: [number, Buffer][] = [
    [DhcpOption.userClass, Buffer.from("iPXE")],
    [DhcpOption.clientIdentifier, random.bytes(random.pick([7, 300]))],
    [DhcpOption.vendorSpecific, Buffer.of(71, 4, 0x80, 0, 0, 0, 255)],
  ];
  return [...always, ...sometimes.filter(() => random.oneIn(3))];
}

function bootRequest(random: Random, type: number): Buffer {
  const options = new Map([[DhcpOption.messageType, Buffer.of(type)], ...bootOptions(random)]);
  if (random.oneIn(2)) options.set(DhcpOption.requestedAddress, random.bytes(4));
  return encodeDhcp(dhcpMessage({ xid: random.below(2 ** 32), chaddr: random.mac(), options }));
}

/** Most of what is sent comes from a MAC that was never seen before. */
async function floodWith(scene: Scene, name: string, listener: string, sound: () => Buffer): Promise<Figure[]> {
  const { random } = scene;
  const samples = Array.from({ length: 2000 }, sound);
  using senders = await openSenders(listener, 64, floodAddress);
  let replies = 0;
  for (const { socket } of senders) socket.on("message", () => replies++);

  const figures = await pump(scene, { name, listener }, () => {
    const { socket, address } = random.pick(senders);
    const datagram = mutate(random.pick(samples), random, at.options);
    if (datagram.length > at.options && !random.oneIn(4)) random.bytes(3).copy(datagram, at.chaddr + 3);
    // Replies go to the relay that a message names. So that none goes anywhere else, that is the sender or nobody.
    const isRelayed = datagram.length >= at.chaddr && datagram.readUInt32BE(at.giaddr) !== 0;
    if (isRelayed) addressBytes(address).copy(datagram, at.giaddr);
    socket.send(datagram);
  });
  // boot-service reads ahead. The answer to one more message shows that it has dealt with all of those before.
  await askDhcp(
    [portOf(listener)],
    decodeDhcp(bootRequest(random, name === "pxe" ? MessageType.request : MessageType.discover)),
  );
  return [...figures, figure(`${name}: sound enough for a reply`, replies, { atLeast: 1 })];
}

export const dhcp: Flood = {
  summary: "Mutated DHCP discovers, at the proxy",
  run: (scene) =>
    floodWith(scene, "dhcp", scene.site.stack.addresses.dhcp, () => bootRequest(scene.random, MessageType.discover)),
};

export const pxe: Flood = {
  summary: "Mutated requests at the PXE port",
  run: (scene) =>
    floodWith(scene, "pxe", scene.site.stack.addresses.pxe, () => bootRequest(scene.random, MessageType.request)),
};

const link = "10.77.0.1";
const poolSize = 1000;
const reservation = { mac: "02:77:00:00:00:01", address: "10.77.0.2" };

export const subnet: Flood = {
  summary: "Mutated DHCP messages of every type, at a Subnet that leases addresses",
  machine: { macs: [reservation.mac], relayedFrom: link, ignoresProxyOffers: true },
  async run(scene) {
    const { site, random } = scene;
    const inPool = (index: number): string => `10.77.${1 + (index >> 8)}.${index & 0xff}`;
    const pools = [{ start: inPool(0), end: inPool(poolSize - 1) }];
    const spec = {
      cidr: "10.77.0.0/16",
      router: link,
      dhcp: { pools, reservations: [reservation], leaseSeconds: 600 },
    };
    await site.kube.create(subnets, { metadata: { name: "flooded" }, spec });
    const listener = site.stack.addresses.dhcp;
    await askDhcp([portOf(listener)], new DhcpClient(link, reservation.mac).discover());

    // A few clients send many kinds of message, so that some renew and release what they were really given.
    const clients = Array.from({ length: 100 }, () => new DhcpClient(link, random.mac()));
    const figures = await floodWith(scene, "subnet", listener, () => {
      const index = random.below(clients.length);
      const [client = random.pick(clients), address] = [
        clients[index],
        inPool(random.oneIn(2) ? index : random.below(poolSize)),
      ];
      const kind = random.pick(["discover", "select", "reboot", "decline", "renew", "release"] as const);
      const message = kind === "discover" ? client.discover(bootOptions(random)) : client[kind](address);
      return encodeDhcp({ ...message, xid: random.below(2 ** 32) });
    });
    const { length } = await site.kube.list(subnetAddresses);
    return [...figures, figure("subnet: addresses bound", length, { atMost: poolSize + 1 })];
  },
};
