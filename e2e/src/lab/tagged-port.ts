import { createSocket, type Socket } from "node:dgram";
import { once } from "node:events";
import { reservePort } from "@ingot/local-cluster";
import type { LabNetwork } from "./network.ts";

const LOOPBACK = "127.0.0.1";
/** A tag follows the two MACs. */
const TAG_AT = 12;

export interface TaggedPort extends AsyncDisposable {
  /** For a VM's `extraArgs`: a NIC that is plugged into this port. */
  qemuArgs: string[];
}

/**
 * A switch port that carries the lab's network only with a VLAN tag. The host's kernel may have no VLANs, so QEMU
 * hands each frame to this process, in a datagram, on its way between the NIC and the switch.
 */
export async function addTaggedPort(network: LabNetwork, nic: { mac: string; vlan: number }): Promise<TaggedPort> {
  const tag = Buffer.of(0x81, 0x00, nic.vlan >> 8, nic.vlan & 0xff);
  const [nicSide, switchSide] = await Promise.all([openEnd("tagged"), openEnd("plain")]);
  nicSide.socket.on("message", (frame) => {
    const [macs, rest] = [frame.subarray(0, TAG_AT), frame.subarray(TAG_AT)];
    if (rest.subarray(0, tag.length).equals(tag)) switchSide.send(macs, rest.subarray(tag.length));
  });
  switchSide.socket.on("message", (frame) => nicSide.send(frame.subarray(0, TAG_AT), tag, frame.subarray(TAG_AT)));

  const netdevs = [
    nicSide.netdev,
    switchSide.netdev,
    `tap,id=uplink,ifname=${await network.addPort()},script=no,downscript=no`,
    ...["plain", "uplink"].map((id) => `hubport,id=${id}-hub,hubid=0,netdev=${id}`),
  ];
  return {
    qemuArgs: [
      ...netdevs.flatMap((netdev) => ["-netdev", netdev]),
      ...["-device", `virtio-net-pci,netdev=tagged,mac=${nic.mac},romfile=`],
    ],
    async [Symbol.asyncDispose]() {
      for (const { socket } of [nicSide, switchSide]) await socket[Symbol.asyncDispose]();
    },
  };
}

async function openEnd(id: string): Promise<{ socket: Socket; netdev: string; send(...parts: Buffer[]): void }> {
  const qemuPort = await reservePort();
  const socket = createSocket("udp4").bind(0, LOOPBACK);
  await once(socket, "listening");
  return {
    socket,
    netdev: `socket,id=${id},udp=${LOOPBACK}:${socket.address().port},localaddr=${LOOPBACK}:${qemuPort}`,
    send: (...parts) => socket.send(parts, qemuPort, LOOPBACK),
  };
}
