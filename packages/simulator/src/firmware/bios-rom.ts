// The legacy PXE ROM runs on the `dhcp` and `tftp2` packages, so that boot-service meets code that shares nothing
// with its own. What is written here only keeps them from printing, hanging, leaking or throwing.
import type { RemoteInfo } from "node:dgram";
import { DhcpOption } from "@ingot/dhcp";
import optionTable from "dhcp/lib/options.js";
import protocol from "dhcp/lib/protocol.js";
import Connection from "tftp2/connection.js";
import type { Endpoint } from "../boot-context.ts";
import type { DhcpCodec } from "./dhcp-client.ts";

const TFTP = { read: 1, data: 3, error: 5 };
const TFTP_HEADER_BYTES = 4;
const BLOCK_BYTES = 512;
// A boot program is loaded into conventional memory.
const MAX_PROGRAM_BYTES = 640 * 1024;
const RETRY_MS = 1000;
const TRIES = 10;
/** The options that `dhcp` takes as dotted text. */
const DOTTED: number[] = [DhcpOption.requestedAddress, DhcpOption.serverIdentifier];

// `dhcp` throws when it writes an option that it does not know, and prints when it reads one.
for (let code = 1; code < DhcpOption.end; code++) {
  if (!(code in optionTable.opts)) optionTable.addOption(code, { name: `Option ${code}`, type: "UInt8s" });
}

export const biosDhcp: DhcpCodec = {
  encode({ type, xid, mac, ciaddr, vendorClass, options }) {
    const { _data: bytes, _w: length } = protocol.format({
      ...{ op: 1, htype: 1, hlen: 6, hops: 0, xid, secs: 0, flags: 0x8000, chaddr: mac, sname: "", file: "" },
      ...{ ciaddr, yiaddr: "0.0.0.0", siaddr: "0.0.0.0", giaddr: "0.0.0.0" },
      options: {
        [DhcpOption.messageType]: type,
        [DhcpOption.vendorClass]: vendorClass,
        ...Object.fromEntries(options.map(([code, value]) => [code, DOTTED.includes(code) ? value.join(".") : value])),
      },
    });
    return bytes.subarray(0, length);
  },
  decode(datagram) {
    // An old ROM takes the file name from the header alone.
    const { xid, file, options } = protocol.parse(datagram);
    const vendorClass = String(options[DhcpOption.vendorClass] ?? "");
    return { type: Number(options[DhcpOption.messageType]), xid, vendorClass, file };
  },
};

class SturdyConnection extends Connection {
  // tftp2 parses inside its listener, where a runt would throw and end the process.
  override emit(event: string | symbol, ...args: unknown[]): boolean {
    const isRunt = event === "message" && (args[1] as RemoteInfo).size < TFTP_HEADER_BYTES;
    return !isRunt && super.emit(event as string, ...args);
  }
}

/** Plain RFC 1350: no options, and one 512-byte block at a time. */
export async function biosTftp(
  { host, port }: Endpoint,
  file: string,
  signal: AbortSignal,
  from: string,
): Promise<Buffer> {
  signal.throwIfAborted();
  const { promise: failed, reject: fail } = Promise.withResolvers<never>();
  const abort = (): void => fail(signal.reason);
  const connection = new SturdyConnection({ address: host, port });
  connection.on("error", fail).bind(0, from);
  signal.addEventListener("abort", abort);

  let send = (): Promise<number> => connection.sendRequest(TFTP.read, file);
  let silences = 0;
  const timer = setInterval(() => {
    if (++silences < TRIES) send().catch(fail);
    else fail(new Error(`No TFTP answer from ${host}:${port}`));
  }, RETRY_MS);

  try {
    const blocks: Buffer[] = [];
    for (let wanted = 1; wanted * BLOCK_BYTES <= MAX_PROGRAM_BYTES; wanted++) {
      const next = connection.wait(
        ({ opcode, block }) => opcode === TFTP.error || (opcode === TFTP.data && block === wanted),
      );
      send().catch(fail);
      const { opcode, data, message, rinfo } = await Promise.race([failed, next]);
      if (opcode === TFTP.error) throw new Error(`The TFTP server refused ${file}: ${JSON.stringify(message)}`);

      silences = 0;
      timer.refresh();
      blocks.push(data);
      connection.setRemoteDescription({ address: rinfo.address, port: rinfo.port });
      send = () => connection.sendAck(wanted);
      if (data.length < BLOCK_BYTES) {
        await Promise.race([failed, send()]);
        return Buffer.concat(blocks);
      }
    }
    throw new Error(`${file} is too large for a BIOS to load`);
  } finally {
    signal.removeEventListener("abort", abort);
    clearInterval(timer);
    connection.close();
  }
}
