import { setTimeout as sleep } from "node:timers/promises";
import type { NvmeCommand, NvmePort } from "@ingot/agent-core";
import { waitWhile } from "../waiting.ts";
import type { Medium } from "./medium.ts";

const [GET_LOG_PAGE, IDENTIFY, FORMAT, SANITIZE] = [0x02, 0x06, 0x80, 0x84];
const SANITIZE_ACTIONS: Record<number, NvmeErase> = { 2: "sanitize", 3: "sanitize-overwrite", 4: "sanitize-crypto" };
const [NEVER, DONE, RUNNING, FAILED] = [0, 1, 2, 3];
const POLL_MS = 20;

type NvmeErase = "sanitize" | "sanitize-crypto" | "sanitize-overwrite" | "format" | "format-crypto";

export interface NvmeOptions {
  /** The erases that it has. The default is sanitize and format. */
  nvmeErases?: NvmeErase[];
  /** A format of one namespace erases them all. */
  formatsAllNamespaces?: boolean;
  /** The namespace is not attached to this machine, which does not see it. */
  detached?: boolean;
}

const refused = (why: string): Error => new Error(`the drive refuses: ${why}`);

/** An NVMe subsystem. A sanitize covers every namespace, runs in the background, and outlives the power. */
export class NvmeDrive {
  readonly #options: NvmeOptions;
  readonly #namespaces: { medium: Medium; detached: boolean }[] = [];
  #sanitize = NEVER;
  #inFailureMode = false;
  #mayExitFailure = false;

  constructor(options: NvmeOptions) {
    this.#options = options;
  }

  /** Why it refuses reads and writes, if it does. */
  get obstacle(): string | undefined {
    if (this.#sanitize === RUNNING) return "a sanitize is under way";
    return this.#inFailureMode ? "a sanitize has failed" : undefined;
  }

  /** Gives what opens the new namespace. */
  addNamespace(medium: Medium, detached = false): (power: AbortSignal) => NvmePort {
    const namespaceId = this.#namespaces.push({ medium, detached });
    return (power) => ({
      namespaceId,
      send: (command) => this.#answer(command, medium, power),
      [Symbol.asyncDispose]: () => Promise.resolve(),
    });
  }

  #has(erase: NvmeErase | undefined, { secureErase }: Medium): boolean {
    const { nvmeErases = ["sanitize", "format"] } = this.#options;
    return secureErase !== "unsupported" && nvmeErases.some((each) => each === erase);
  }

  async #answer(command: NvmeCommand, medium: Medium, power: AbortSignal): Promise<Buffer> {
    power.throwIfAborted();
    const { opcode, cdw10, readBytes = 0 } = command;
    const page = Buffer.alloc(readBytes);
    if (opcode === IDENTIFY) this.#identify(page, cdw10, medium);
    else if (opcode === GET_LOG_PAGE && (cdw10 & 0xff) === 0x81) {
      page.writeUInt16LE(this.#sanitize === RUNNING ? 0x8000 : 0xffff, 0);
      page.writeUInt16LE(this.#sanitize, 2);
    } else if (opcode === SANITIZE) this.#startSanitize(cdw10, medium);
    else if (opcode === FORMAT) await this.#format(command, medium, power);
    else throw refused("it does not know the command");
    return page;
  }

  #identify(page: Buffer, what: number, medium: Medium): void {
    const bits = (...flags: boolean[]): number => flags.reduce((all, isSet, bit) => all | (Number(isSet) << bit), 0);
    const has = (erase: NvmeErase): boolean => this.#has(erase, medium);
    if (what === 0x00) page.writeUInt8(layoutOf(medium), 26);
    else if (what === 0x01) {
      page.writeUInt8(bits(false, has("format") || has("format-crypto"), false, true), 256);
      page.writeUInt8(bits(has("sanitize-crypto"), has("sanitize"), has("sanitize-overwrite")), 328);
      page.writeUInt32LE(32, 516);
      page.writeUInt8(bits(false, !!this.#options.formatsAllNamespaces, has("format-crypto")), 524);
    } else {
      const ids = this.#namespaces.flatMap(({ detached }, index) => (detached && what === 0x02 ? [] : index + 1));
      ids.forEach((id, index) => page.writeUInt32LE(id, 4 * index));
    }
  }

  #startSanitize(cdw10: number, medium: Medium): void {
    if (this.#sanitize === RUNNING) throw refused("a sanitize is under way");
    if ((cdw10 & 0b111) === 1) {
      if (this.#inFailureMode && !this.#mayExitFailure) throw refused("only another sanitize ends its failure mode");
      this.#inFailureMode = false;
      return;
    }
    const action = SANITIZE_ACTIONS[cdw10 & 0b111];
    if (!action || !this.#has(action, medium)) throw refused("it has no such sanitize");
    [this.#sanitize, this.#mayExitFailure] = [RUNNING, (cdw10 & 0b1000) !== 0];
    this.#sanitizeAll(action, medium).then(
      () => ([this.#sanitize, this.#inFailureMode] = [DONE, false]),
      () => ([this.#sanitize, this.#inFailureMode] = [FAILED, true]),
    );
  }

  async #sanitizeAll(action: NvmeErase, medium: Medium): Promise<void> {
    // No power cut ends it, so it must not keep the process alive.
    while (medium.isStalled) await sleep(POLL_MS, undefined, { ref: false });
    if (medium.secureErase === "failing") throw refused("the medium is worn out");
    for (const each of this.#namespaces) await each.medium.erase(action, leftBy(action));
  }

  async #format({ nsid, cdw10 }: NvmeCommand, medium: Medium, power: AbortSignal): Promise<void> {
    const target = this.#namespaces[nsid - 1]?.medium;
    const erase = [undefined, "format" as const, "format-crypto" as const][(cdw10 >> 9) & 0b111];
    if (this.obstacle) throw refused(this.obstacle);
    if (!target || !erase || !(this.#has(erase, medium) || this.#has("format-crypto", medium)))
      throw refused("no such format");
    // A real drive would take it, and come back with other sectors than the disk's users expect.
    if ((cdw10 & 0x1ff) !== layoutOf(target)) throw refused("the simulator cannot change a sector size");
    await waitWhile(() => medium.isStalled, power);
    if (medium.secureErase === "failing") throw refused("the medium is worn out");
    const covered = this.#options.formatsAllNamespaces ? this.#namespaces.map((each) => each.medium) : [target];
    for (const each of covered) await each.erase(erase, leftBy(erase));
  }
}

const layoutOf = ({ sectorSize }: Medium): number => (sectorSize === 512 ? 0 : 1);
const leftBy = (erase: NvmeErase): "zeros" | "noise" => (erase.endsWith("crypto") ? "noise" : "zeros");
