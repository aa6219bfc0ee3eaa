export interface CapturedDatagram {
  source: { address: string; port: number };
  destinationPort: number;
  payload: Buffer;
}

/** The UDP datagrams in a little-endian pcap file of Ethernet frames. */
export function udpDatagrams(pcap: Buffer): CapturedDatagram[] {
  const datagrams: CapturedDatagram[] = [];
  for (let at = 24; at < pcap.length;) {
    const end = at + 16 + pcap.readUInt32LE(at + 8);
    const ip = pcap.subarray(at + 16 + 14, end);
    const udp = ip.subarray((ip.readUInt8(0) & 15) * 4);
    datagrams.push({
      source: { address: ip.subarray(12, 16).join("."), port: udp.readUInt16BE(0) },
      destinationPort: udp.readUInt16BE(2),
      payload: udp.subarray(8, udp.readUInt16BE(4)),
    });
    at = end;
  }
  return datagrams;
}
