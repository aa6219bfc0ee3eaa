import { type BootContext, bootMacOf } from "../boot-context.ts";
import { type Handover, Leaving } from "../firmware/handover.ts";
import type { Fetched } from "../http.ts";
import { UnsupportedScript } from "../ipxe/unsupported-script.ts";
import type { Download } from "../records.ts";
import { messageOf, sleep } from "../waiting.ts";
import { type GrubShell, runConfig } from "./script.ts";

const INSTALLED_LOADER = "/EFI/system/shimx64.efi";

export const atPrompt: Handover = { kind: "halt", why: "GRUB waits at its prompt" };

/** Reads a file of the device that GRUB came from, or rejects. */
export type ReadFile = (path: string) => Promise<Fetched>;

/** What a signed GRUB does with the config at `path`. */
export async function runGrub(context: BootContext, read: ReadFile, path: string): Promise<Handover> {
  try {
    await new Grub(context, read).source(path);
    return atPrompt;
  } catch (error) {
    if (error instanceof Leaving) return error.handover;
    throw error;
  }
}

class Grub {
  readonly #context: BootContext;
  readonly #read: ReadFile;
  readonly #shell: GrubShell;
  #kernel: { kernel: Download; commandLine: string; initrds: Download[] } | undefined;
  #chained = false;

  constructor(context: BootContext, read: ReadFile) {
    this.#context = context;
    this.#read = read;
    const variables = new Map([
      ["grub_cpu", "x86_64"],
      ["net_default_interface", "efinet0"],
      ["net_default_mac", bootMacOf(context)],
      ["net_default_ip", context.link.address],
      ["net_default_server", context.network.tftp.host],
    ]);
    this.#shell = { variables, commands: this.#commands(variables), glob: (pattern) => this.#glob(pattern) };
  }

  source(path: string): Promise<boolean> {
    return this.#load(path, (_, body) => runConfig(body.toString("latin1"), this.#shell).then(() => true));
  }

  #commands(variables: Map<string, string>): GrubShell["commands"] {
    const { hardware, quirks, timing, say, signal } = this.#context;
    const { uuid, serialNumber } = hardware.smbios.system;
    const set = (name = "", value: string | undefined): boolean => value !== undefined && !!variables.set(name, value);
    const leave = (handover: Handover): never => {
      throw new Leaving(handover);
    };
    const isLoader = async (path = ""): Promise<boolean> => (await this.#loaders()).includes(path);
    return {
      source: ([path = ""]) => this.source(path),
      smbios: (args) => {
        const fields: Partial<Record<string, string>> = {
          "--type 1 --get-uuid 8 --set": uuid.toLowerCase(),
          "--type 1 --get-string 7 --set": serialNumber,
        };
        const value = fields[args.slice(0, -1).join(" ")];
        if (value === undefined) throw new UnsupportedScript("it reads an SMBIOS field that is unknown", "GRUB");
        return set(args.at(-1), value);
      },
      net_get_dhcp_option: ([name, , option]) => set(name, option === "12" ? hardware.hostname : undefined),
      regexp: ([option = "", pattern = "", text = ""]) =>
        set(option.replace("--set=1:", ""), new RegExp(pattern).exec(text)?.[1]),
      linux: (args) =>
        this.#load(args[0] ?? "", (kernel) => {
          const isAgent = args.some((arg) => arg.startsWith("ingot.api="));
          if (quirks.secureBoot && quirks.distrustsEnvironments && !isAgent) return this.#fail("bad shim signature");
          this.#kernel = { kernel, commandLine: `BOOT_IMAGE=${args.map(asKernelWord).join(" ")}`, initrds: [] };
          return true;
        }),
      initrd: ([path = ""]) => this.#load(path, (initrd) => !!this.#kernel?.initrds.push(initrd)),
      "[": ([test, path]) => test === "-f" && isLoader(path),
      chainloader: async ([path]) => (this.#chained = await isLoader(path)),
      boot: () => {
        if (this.#chained) return leave({ kind: "disk" });
        return this.#kernel
          ? leave({ kind: "kernel", ...this.#kernel })
          : this.#fail("you need to load the kernel first");
      },
      exit: () => leave({ kind: "exit" }),
      reboot: () => leave({ kind: "reboot" }),
      echo: (words) => {
        say(words.join(" "));
        return true;
      },
      sleep: ([seconds]) => sleep(Number(seconds) * timing.ipxeSecondMs, signal).then(() => true),
    };
  }

  async #load(path: string, use: (file: Download, body: Buffer) => boolean | Promise<boolean>): Promise<boolean> {
    const fetched = await this.#read(path).catch(messageOf);
    if (typeof fetched === "string") return this.#fail(fetched);
    const { body, ...file } = fetched;
    return use(file, body);
  }

  /** Every installed system has a shim of its own. */
  async #loaders(): Promise<string[]> {
    const systems = await Promise.all(this.#context.disks.map((disk) => disk.installedSystem()));
    return systems.flatMap((system, index) => (system ? [`(hd${index},gpt1)${INSTALLED_LOADER}`] : []));
  }

  async #glob(pattern: string): Promise<string[]> {
    const matcher = new RegExp(
      `^${pattern
        .split("*")
        .map((part) => part.replace(/\W/g, "\\$&"))
        .join("[^/]*")}$`,
    );
    return (await this.#loaders()).filter((path) => matcher.test(path));
  }

  #fail(message: string): false {
    this.#context.signal.throwIfAborted();
    this.#context.say(`GRUB: ${message}`);
    return false;
  }
}

/** GRUB escapes quotes and backslashes, which the kernel does not undo, and quotes a word that has a space. */
function asKernelWord(word: string): string {
  const escaped = word.replace(/["'\\]/g, "\\$&");
  return word.includes(" ") ? `"${escaped}"` : escaped;
}
