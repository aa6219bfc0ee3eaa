import { createHash, randomBytes } from "node:crypto";
import type { BlockDevice, Drive, HostDisk } from "@ingot/agent-core";
import { withDefaults } from "../with-defaults.ts";
import { sleep, waitWhile } from "../waiting.ts";
import { AtaDrive } from "./ata-drive.ts";
import { allZero, FileImage, type Image, pieces } from "./image.ts";
import type { Medium } from "./medium.ts";
import { NvmeDrive } from "./nvme-drive.ts";
import { type DiskOptions, type DiskQuirks, NO_QUIRKS } from "./options.ts";
import type { Shelf } from "./shelf.ts";
import { readSystem, systemWrites } from "./system.ts";

export type { DiskOptions, DiskQuirks };

const MIB = 1024 * 1024;
// Node cannot punch holes, so a discard reads through its whole range.
const MAX_DISCARDING_BYTES = 64 * MIB;

/** A disk, with the means to look at it and prepare it from outside. Those ignore its quirks and are not counted. */
export class SimulatedDisk {
  readonly deviceName: string;
  readonly serial: string;
  readonly sizeBytes: number;
  readonly sectorSize: number;
  readonly quirks: DiskQuirks;
  /** How many writes, discards and erases the machine has sent to this disk, whatever came of them. */
  writes = 0;
  /** Called as each of those is sent. */
  onWrite: (() => void) | undefined;
  /** How many times the machine has opened it for writing. */
  opensForWriting = 0;
  /** The secure erases that the drive says it has done to it, such as "sanitize" or "enhanced erase". */
  readonly erases: string[] = [];
  /** The drive's firmware. */
  readonly controller: AtaDrive | NvmeDrive;
  readonly #drive: (power: AbortSignal) => Drive;
  readonly #options: DiskOptions;
  readonly #image: Image;
  #lastWrite: Promise<unknown> = Promise.resolve();

  /** `image` makes its bytes, for a size. `sibling` is another namespace of the same NVMe drive, or another path to the same disk. */
  constructor(
    image: (sizeBytes: number) => Image,
    deviceName: string,
    options: DiskOptions & { serial: string },
    sibling?: SimulatedDisk,
  ) {
    const { sizeBytes = 8 * MIB, sectorSize = 512 } = options;
    if (![512, 4096].includes(sectorSize) || sizeBytes < 0 || sizeBytes % sectorSize !== 0) {
      throw new RangeError(`A disk is a whole number of 512- or 4096-byte sectors, not ${sizeBytes} / ${sectorSize}`);
    }
    this.deviceName = deviceName;
    this.serial = options.serial;
    this.sizeBytes = sizeBytes;
    this.sectorSize = sectorSize;
    this.quirks = withDefaults(NO_QUIRKS, options);
    this.#options = options;
    this.#image = image(sizeBytes);

    const shared = sibling?.controller;
    if (options.type === "nvme") {
      const nvme = (this.controller = shared instanceof NvmeDrive ? shared : new NvmeDrive(options));
      const open = nvme.addNamespace(this.#medium(), options.detached);
      this.#drive = (power) => ({ protocol: "nvme", subsystem: this.serial, open: () => Promise.resolve(open(power)) });
    } else {
      const ata = (this.controller = shared instanceof AtaDrive ? shared : new AtaDrive(this.#medium(), options));
      this.#drive = (power) => ({ protocol: "ata", open: () => Promise.resolve(ata.open(power)) });
    }
  }

  /** Whether the machine sees it. */
  get isAttached(): boolean {
    return !this.#options.detached;
  }

  #medium(): Medium {
    const { quirks, sectorSize } = this;
    return {
      sectorSize,
      get secureErase() {
        return quirks.secureErase;
      },
      get isStalled() {
        return quirks.hangsOn === "erases";
      },
      erase: async (command, leaves) => {
        this.writes++;
        this.onWrite?.();
        this.erases.push(command);
        if (quirks.secureErase === "lying") return;
        if (leaves === "noise") return this.fillWithRandomData();
        for (const [offset, length] of pieces(0, this.sizeBytes)) {
          if (!allZero(await this.read(offset, length))) await this.write(Buffer.alloc(length), offset);
        }
      },
    };
  }

  get path(): string {
    const { path } = this.#image;
    if (path === undefined) throw new Error(`${this.deviceName} has no file. Give its machine a dir.`);
    return path;
  }

  async read(offset = 0, length = this.sizeBytes - offset): Promise<Buffer> {
    // A write that was issued before a power cut counts as having landed before it.
    await this.#lastWrite;
    return this.#image.read(offset, length);
  }

  async write(data: Uint8Array | string, offset = 0): Promise<void> {
    await this.#lastWrite;
    await this.#image.write(typeof data === "string" ? Buffer.from(data) : data, offset);
  }

  async isAllZeros(): Promise<boolean> {
    for (const piece of pieces(0, this.sizeBytes)) if (!allZero(await this.read(...piece))) return false;
    return true;
  }

  /** The SHA-256 of every byte, in hexadecimal. */
  async digest(): Promise<string> {
    const hash = createHash("sha256");
    for (const piece of pieces(0, this.sizeBytes)) hash.update(await this.read(...piece));
    return hash.digest("hex");
  }

  async fillWithRandomData(): Promise<void> {
    for (const [offset, length] of pieces(0, this.sizeBytes)) await this.write(randomBytes(length), offset);
  }

  /** Puts on it what the installer would, so that the machine can boot from it. */
  async installSystem(config = ""): Promise<void> {
    for (const [data, offset] of systemWrites(this, config)) await this.write(data, offset);
  }

  installedSystem(): Promise<{ config: string } | undefined> {
    return readSystem(this);
  }

  /** The disk as software on the machine sees it, until `power` aborts. */
  attach(power: AbortSignal): HostDisk {
    const { type = "ssd", wwid = "", usb = false, raidVolume = false } = this.#options;
    const { vendor = "Ingot", model = "Simulated Disk" } = this.#options;
    const { deviceName, serial, sizeBytes } = this;
    const { readOnly } = this.quirks;
    const driver = raidVolume ? "megaraid_sas" : undefined;
    const drive = ["nvme", "ssd", "hdd"].includes(type) ? this.#drive(power) : undefined;
    const open = (access: "read" | "write"): Promise<BlockDevice> => this.#open(access, power);
    return { deviceName, type, sizeBytes, vendor, model, serial, wwid, uuid: "", readOnly, usb, driver, drive, open };
  }

  async #open(access: "read" | "write", power: AbortSignal): Promise<BlockDevice> {
    const { quirks, sizeBytes, sectorSize } = this;
    const { discards = this.#options.type !== "hdd" && sizeBytes <= MAX_DISCARDING_BYTES } = this.#options;
    if (access === "write") this.opensForWriting++;
    if (this.controller.obstacle) throw new Error("EIO: i/o error");
    if (quirks.cannotOpen) throw new Error("ENXIO: no such device or address");
    if (quirks.readOnly && access === "write") throw new Error("EROFS: read-only device");
    const file = await this.#image.open(access, sectorSize);

    const store = async (data: Uint8Array, offset: number): Promise<void> => {
      // Zeros over zeros are left out, to keep the file sparse.
      if (this.#image instanceof FileImage && allZero(data) && allZero(await this.read(offset, data.length))) return;
      power.throwIfAborted();
      const written = file.write(data, offset);
      this.#lastWrite = written.catch(() => undefined);
      await written;
    };
    const change = async (apply: () => Promise<void>): Promise<void> => {
      power.throwIfAborted();
      this.writes++;
      this.onWrite?.();
      await waitWhile(() => quirks.hangsOn === "writes", power);
      if (quirks.writeDelayMs > 0) await sleep(quirks.writeDelayMs, power);
      if (quirks.failsWrites || quirks.readOnly) throw new Error("EIO: i/o error");
      if (!quirks.dropsWrites) await apply();
    };
    const discard = (offset: number, length: number): Promise<void> =>
      change(async () => {
        for (const [at, bytes] of pieces(offset, length)) await store(Buffer.alloc(bytes), at);
      });

    return {
      ...file,
      async read(target, offset) {
        await waitWhile(() => quirks.hangsOn === "reads", power);
        await file.read(target, offset);
      },
      write: (data, offset) => change(() => store(data, offset)),
      discard: discards ? discard : undefined,
    };
  }
}

/** A disk's file is named after its serial, so its data follows it to another slot. */
export function attachDisks(shelf: Shelf, disks: (DiskOptions & { serial: string })[]): SimulatedDisk[] {
  const attached: SimulatedDisk[] = [];
  const names = new Map<SimulatedDisk | undefined, string>();
  for (const [slot, disk] of disks.entries()) {
    const earlier = (test: (other: DiskOptions) => boolean): SimulatedDisk[] =>
      attached.filter((_, at) => test(disks[at] ?? {}));
    const namesakes = earlier(({ serial }) => serial === disk.serial);
    const [otherPath] = earlier(({ wwid }) => !!wwid && wwid === disk.wwid);
    const own = createHash("sha256").update(`${namesakes.length} ${disk.serial}`).digest("hex").slice(0, 12);
    const name = names.get(otherPath) ?? `disk-${own}.img`;
    const sibling = disk.type === "nvme" ? namesakes[0] : otherPath;
    const made = new SimulatedDisk((sizeBytes) => shelf(name, sizeBytes), `/dev/sd${letters(slot)}`, disk, sibling);
    attached.push(made);
    names.set(made, name);
  }
  return attached;
}

/** a to z, then aa and so on. */
function letters(index: number): string {
  const last = String.fromCharCode(97 + (index % 26));
  return index < 26 ? last : letters(Math.floor(index / 26) - 1) + last;
}
