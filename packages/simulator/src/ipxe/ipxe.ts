import { Agent } from "node:http";
import { decodeUuid, encodeUuid } from "@ingot/smbios";
import { type BootContext, bootMacOf } from "../boot-context.ts";
import { askBootFile } from "../firmware/dhcp-client.ts";
import { uefiDhcp } from "../firmware/uefi-rom.ts";
import { type Handover, Leaving } from "../firmware/handover.ts";
import { type Fetched, fetchHttp, HttpError } from "../http.ts";
import type { Download } from "../records.ts";
import { messageOf, sleep } from "../waiting.ts";
import { type Command, FAILURE, runScript, takeOptions } from "./script.ts";
import { UnsupportedScript } from "./unsupported-script.ts";
import { Settings } from "./settings.ts";

const MAX_CHAIN_DEPTH = 16;
// The error number of HTTP 404 ends in a code of the platform's.
const NOT_FOUND = { bios: 0x2d0c613b, efi: 0x2d0c618e };
const IMAGE_OPTIONS = { name: true, timeout: true, autofree: false, replace: false };

/** What a freshly loaded iPXE does: DHCP once more, and then whatever it is offered. Rejects if that fails. */
export function runIpxe(context: BootContext): Promise<Handover> {
  return new Ipxe(context).autoboot();
}

class Ipxe {
  readonly #context: BootContext;
  readonly #settings: Settings;
  readonly #pool: Agent | undefined;
  /** The scripts that are running, innermost last. A relative URL is relative to that one. */
  readonly #scripts: string[] = [];
  #kernel: { image: Download; commandLine: string } | undefined;
  #initrds: Download[] = [];
  #linkIsOpen = true;
  #lastError = "";

  constructor(context: BootContext) {
    this.#context = context;
    this.#settings = settingsOf(context);
    this.#pool = context.quirks.ipxeKeepsAlive ? new Agent({ keepAlive: true }) : undefined;
  }

  async autoboot(): Promise<Handover> {
    try {
      const status = await this.#chain([await askBootFile(this.#context, uefiDhcp, "ipxe")]);
      if (status !== 0) throw new Error(`iPXE gave up: ${this.#lastError || `status ${status}`}`);
      return { kind: "exit" };
    } catch (error) {
      if (error instanceof Leaving) return error.handover;
      throw error;
    } finally {
      this.#pool?.destroy();
    }
  }

  #commands(): Record<string, Command> {
    const { disks, timing, say, signal } = this.#context;
    const pause = (seconds: number): Promise<void> => sleep(seconds * timing.ipxeSecondMs, signal);
    const configure: Command = (args) => this.#configure(args);
    return {
      chain: (args) => this.#chain(args),
      kernel: (args) =>
        this.#load(args, ({ body: _, ...image }, commandLine) => {
          this.#kernel = { image, commandLine };
          return 0;
        }),
      initrd: (args) =>
        this.#load(args, ({ body: _, ...image }) => {
          this.#initrds.push(image);
          return 0;
        }),
      boot: (args) => (args.length > 0 ? this.#chain(args) : this.#boot()),
      imgfree: () => {
        this.#kernel = undefined;
        this.#initrds = [];
        return 0;
      },
      dhcp: configure,
      ifconf: configure,
      ifopen: (names) => this.#setLink(names, true),
      ifclose: (names) => this.#setLink(names, false),
      sanboot: async (args) => {
        const [, targets] = takeOptions(args, { "no-describe": false, drive: true });
        if (targets.length > 0) throw new UnsupportedScript("sanboot reaches only local disks");
        for (const disk of disks) if (await disk.installedSystem()) throw new Leaving({ kind: "disk" });
        return this.#fail("sanboot found no system on a disk");
      },
      reboot: () => {
        throw new Leaving({ kind: "reboot" });
      },
      echo: (words) => {
        say(words.join(" "));
        return 0;
      },
      sleep: ([seconds]) => pause(Number(seconds)).then(() => 0),
      // Nobody ever presses a key.
      prompt: (args) => {
        const timeoutMs = Number(takeOptions(args, { key: true, timeout: true })[0].get("timeout"));
        if (!(timeoutMs > 0)) throw new UnsupportedScript("a prompt with no timeout would wait for ever");
        return pause(timeoutMs / 1000).then(() => FAILURE);
      },
    };
  }

  #chain(args: string[]): Promise<number> {
    return this.#load(args, async ({ body, ...image }, commandLine) => {
      if (body.toString("latin1", 0, 6) !== "#!ipxe") {
        this.#kernel = { image, commandLine };
        return this.#boot();
      }
      if (this.#scripts.push(image.url) > MAX_CHAIN_DEPTH) throw new UnsupportedScript("its chain has no end");
      const shell = { settings: this.#settings, commands: this.#commands(), signal: this.#context.signal };
      const status = await runScript(body.toString(), shell);
      this.#scripts.pop();
      return status;
    });
  }

  async #load(args: string[], use: (image: Fetched, commandLine: string) => ReturnType<Command>): Promise<number> {
    const [options, [location, ...words]] = takeOptions(args, IMAGE_OPTIONS);
    const url = location === undefined ? null : URL.parse(location, this.#scripts.at(-1));
    if (!url) return this.#fail("an image has no usable URL");
    if (url.protocol !== "http:") throw new UnsupportedScript(`it loads only over http:, not ${url.protocol}`);
    if (!this.#linkIsOpen) return this.#fail("no network interface is open");

    let image: Fetched;
    try {
      const { link, signal } = this.#context;
      const silenceMs = Number(options.get("timeout")) || undefined;
      image = await fetchHttp(url, signal, { link, silenceMs, pool: this.#pool });
    } catch (error) {
      const notFound = NOT_FOUND[this.#context.hardware.firmware === "bios" ? "bios" : "efi"];
      return this.#fail(messageOf(error), error instanceof HttpError && error.status === 404 ? notFound : FAILURE);
    }
    return image.sizeBytes === 0 ? this.#fail(`${url.pathname} is empty`) : use(image, words.join(" "));
  }

  #boot(): number {
    if (!this.#kernel) return this.#fail("there is no kernel to boot");
    const { image: kernel, commandLine } = this.#kernel;
    throw new Leaving({ kind: "kernel", commandLine, kernel, initrds: this.#initrds });
  }

  /** No name means every NIC. */
  #namesBootNic(names: string[]): boolean {
    return names.length === 0 || names.some((name) => ["netX", `net${this.#context.quirks.bootNic}`].includes(name));
  }

  #setLink(names: string[], open: boolean): number {
    if (this.#namesBootNic(names)) this.#linkIsOpen = open;
    return 0;
  }

  async #configure(args: string[]): Promise<number> {
    const [, names] = takeOptions(args, { timeout: true, configurator: true });
    if (!this.#namesBootNic(names)) return FAILURE;
    try {
      this.#settings.set("filename", await askBootFile(this.#context, uefiDhcp, "ipxe"));
      return this.#setLink(names, true);
    } catch (error) {
      return this.#fail(messageOf(error));
    }
  }

  #fail(message: string, status = FAILURE): number {
    this.#context.signal.throwIfAborted();
    this.#context.say(`iPXE: ${message}`);
    this.#lastError = message;
    return status;
  }
}

function settingsOf(context: BootContext): Settings {
  const { hardware, quirks } = context;
  const { system } = hardware.smbios;
  const swapped = decodeUuid(encodeUuid(system.uuid, { major: 3, minor: 0 }), { major: 2, minor: 0 });
  const uuid = quirks.ipxeSwapsUuid ? swapped : system.uuid.toLowerCase();
  const isBios = hardware.firmware === "bios";
  return new Settings({
    uuid: quirks.ipxeUpperCaseUuid ? uuid.toUpperCase() : uuid,
    serial: system.serialNumber,
    manufacturer: system.manufacturer,
    product: system.productName,
    hostname: hardware.hostname,
    buildarch: isBios ? "i386" : "x86_64",
    platform: isBios ? "pcbios" : "efi",
    mac: bootMacOf(context),
    "netX/mac": bootMacOf(context),
    "netX/ifname": `net${quirks.bootNic}${quirks.bootVlan && !quirks.firmwareHidesVlan ? `-${quirks.bootVlan}` : ""}`,
    ...Object.fromEntries(hardware.macs.map((mac, nic) => [`net${nic}/mac`, mac])),
  });
}
