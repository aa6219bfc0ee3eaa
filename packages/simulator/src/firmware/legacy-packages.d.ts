// The parts of `dhcp` and `tftp2` that the BIOS ROM uses. Neither ships types.

declare module "dhcp/lib/protocol.js" {
  interface Message {
    op: number;
    htype: number;
    hlen: number;
    hops: number;
    xid: number;
    secs: number;
    flags: number;
    ciaddr: string;
    yiaddr: string;
    siaddr: string;
    giaddr: string;
    chaddr: string;
    sname: string;
    file: string;
    options: Record<number, string | number | number[] | undefined>;
  }
  const protocol: {
    parse(datagram: Buffer): Message;
    format(message: Message): { _data: Buffer; _w: number };
  };
  export default protocol;
}

declare module "dhcp/lib/options.js" {
  const options: {
    opts: Record<number, unknown>;
    addOption(code: number, option: { name: string; type: string }): void;
  };
  export default options;
}

declare module "tftp2/connection.js" {
  import { Socket } from "node:dgram";

  interface Peer {
    address: string;
    port: number;
  }
  export default class Connection extends Socket {
    constructor(peer: Peer);
    setRemoteDescription(peer: Peer): void;
    sendRequest(opcode: number, file: string): Promise<number>;
    sendAck(block: number): Promise<number>;
    wait(
      wanted: (packet: { opcode: number; block?: number }) => boolean,
    ): Promise<{ opcode: number; data: Buffer; message: string; rinfo: Peer }>;
  }
}
