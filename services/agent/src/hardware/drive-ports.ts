// Commands go by ioctl rather than through nvme-cli and hdparm: they then reach the very device that was checked
// when it was opened, and nothing has to be read out of a program's text.
import { constants } from "node:fs";
import { type FileHandle, open } from "node:fs/promises";
import type { AtaCommand, AtaPort, NvmeCommand, NvmePort } from "@ingot/agent-core";
import { addressOf, ioctl } from "./ioctl.ts";

export interface OpenPorts {
  ata(path: string): Promise<AtaPort>;
  nvme(path: string): Promise<NvmePort>;
}

const [NVME_IOCTL_ID, NVME_IOCTL_ADMIN_CMD, SG_IO] = [0x4e40, 0xc0484e41, 0x2285];
const NVME_STATUSES: Record<number, string> = {
  0x001: "the drive does not know the command",
  0x002: "the drive does not take these settings",
  0x00c: "the drive refuses it until it has been power cycled",
  0x01c: "an earlier sanitize has failed",
  0x01d: "a sanitize is under way",
  0x020: "the namespace is write-protected",
  0x10a: "the drive refuses the format, as one locked by TCG Opal does",
  0x286: "access is denied, as on a drive locked by TCG Opal or by the firmware",
};

/** Sends a struct nvme_passthru_cmd. */
async function sendNvme(fd: number, { opcode, nsid, cdw10, readBytes = 0, timeoutMs }: NvmeCommand): Promise<Buffer> {
  const [request, data] = [Buffer.alloc(72), Buffer.alloc(readBytes)];
  request.writeUInt8(opcode, 0);
  request.writeUInt32LE(nsid, 4);
  if (readBytes > 0) request.writeBigUInt64LE(addressOf(data), 24);
  request.writeUInt32LE(readBytes, 36);
  request.writeUInt32LE(cdw10, 40);
  request.writeUInt32LE(timeoutMs, 64);
  const answer = await ioctl(fd, NVME_IOCTL_ADMIN_CMD, request);
  if (answer === 0) return data;
  // The bits above these only advise on retrying.
  const status = answer & 0x7ff;
  throw new Error(`${NVME_STATUSES[status] ?? "the drive reports an error"} (status 0x${status.toString(16)})`);
}

const SECTOR_BYTES = 512;
const [CDB_BYTES, SENSE_BYTES] = [16, 64];
const ATA_PASS_THROUGH_16 = 0x85;
// For each direction: SAT's protocol and transfer flags, and the same in the SCSI generic driver's terms.
const TRANSFERS = {
  none: { protocol: 3, flags: 0x00, direction: -1 },
  read: { protocol: 4, flags: 0x0e, direction: -3 },
  write: { protocol: 5, flags: 0x06, direction: -2 },
};
const CHECK_CONDITION = 2;
const RECOVERED_ERROR = 1;

/** Sends a struct sg_io_hdr. */
async function sendAta(fd: number, { command, data, timeoutMs }: AtaCommand): Promise<Buffer> {
  const { protocol, flags, direction } = TRANSFERS[data === undefined ? "none" : data === "read" ? "read" : "write"];
  // One buffer, which lives until the call has returned, holds all that the header points to.
  const memory = Buffer.alloc(SECTOR_BYTES + CDB_BYTES + SENSE_BYTES);
  const [cdbAt, senseAt] = [SECTOR_BYTES, SECTOR_BYTES + CDB_BYTES];
  const sectors = data === undefined ? 0 : 1;
  if (data !== undefined && data !== "read") memory.set(data.subarray(0, SECTOR_BYTES));
  memory.set([ATA_PASS_THROUGH_16, protocol << 1, flags, 0, 0, 0, sectors, 0, 0, 0, 0, 0, 0, 0x40, command], cdbAt);

  const header = Buffer.alloc(88);
  header.write("S");
  header.writeInt32LE(direction, 4);
  header.set([CDB_BYTES, SENSE_BYTES], 8);
  header.writeUInt32LE(sectors * SECTOR_BYTES, 12);
  [0, cdbAt, senseAt].forEach((at, index) => header.writeBigUInt64LE(addressOf(memory) + BigInt(at), 16 + 8 * index));
  header.writeUInt32LE(timeoutMs, 40);
  await ioctl(fd, SG_IO, header);

  const [status, hostStatus] = [header.readUInt8(64), header.readUInt16LE(68)];
  if (hostStatus !== 0) throw new Error(`the controller lost the command (host status ${hostStatus})`);
  const isDescriptor = (memory.readUInt8(senseAt) & 0x7f) >= 0x72;
  const senseKey = memory.readUInt8(senseAt + (isDescriptor ? 1 : 2)) & 0x0f;
  // Some controllers attach the drive's registers to every success, as a "recovered error".
  if (status !== 0 && !(status === CHECK_CONDITION && senseKey === RECOVERED_ERROR)) {
    throw new Error(`the drive or its controller refused it (status ${status}, sense key ${senseKey})`);
  }
  return memory.subarray(0, SECTOR_BYTES);
}

async function withNode<P>(path: string, makePort: (node: FileHandle) => P | Promise<P>): Promise<P & AsyncDisposable> {
  // Not exclusive, since the disk is opened beside it for the markers. Nothing is read, so a locked drive opens too.
  const node = await open(path, constants.O_RDWR | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    if (!(await node.stat()).isBlockDevice()) throw new Error(`${path} is not a block device`);
    return { ...(await makePort(node)), [Symbol.asyncDispose]: () => node.close() };
  } catch (error) {
    await node.close();
    throw error;
  }
}

export const drivePorts: OpenPorts = {
  ata: (path) => withNode(path, ({ fd }) => ({ send: (command: AtaCommand) => sendAta(fd, command) })),
  nvme: (path) =>
    withNode(path, async ({ fd }) => ({
      namespaceId: await ioctl(fd, NVME_IOCTL_ID, Buffer.alloc(8)),
      send: (command: NvmeCommand) => sendNvme(fd, command),
    })),
};
