// A wrong guess would start the wrong system, and no guess costs only a reboot. So whatever is not plain is given up on.
import type { Files } from "./files.ts";

export interface InstalledKernel {
  kernel: string;
  initrds: string[];
  commandLine: string;
}

const entryFolders = ["/loader/entries", "/boot/loader/entries"];
const grubConfigs = ["/boot/grub", "/grub", "/boot/grub2", "/grub2"].map((folder) => `${folder}/grub.cfg`);
/** Variables of distributions that are empty in a new image, or only steer the splash screen. */
const idleVariables = /\$\{?(vt_handoff|tuned_params|tuned_initrd|extra_cmdline)\b\}?/g;
const firstEntry = /^"?(0|\$\{?(next_entry|saved_entry)\}?)"?$/;

/** What follows the keyword, on each line that has it. */
function valuesOf(text: string, keyword: RegExp): string[][] {
  const lines = text.split("\n").map((line) => line.replace(idleVariables, "").trim().split(/\s+/));
  return lines.flatMap(([first = "", ...words]) => (keyword.test(first) ? [words] : []));
}

function plain(kernel: string | undefined, initrds: string[], args: string[]): InstalledKernel | undefined {
  if (!kernel || [kernel, ...initrds, ...args].some((word) => /[$\\"';#()]|[^ -~]/.test(word))) return undefined;
  const rooted = (path: string): string => (path.startsWith("/") ? path : `/${path}`);
  return { kernel: rooted(kernel), initrds: initrds.map(rooted), commandLine: args.join(" ") };
}

/** An entry of the Boot Loader Specification. */
export function parseLoaderEntry(text: string): InstalledKernel | undefined {
  const all = (keyword: RegExp): string[] => valuesOf(text, keyword).flat();
  return plain(all(/^linux$/)[0], all(/^initrd$/), all(/^options$/));
}

/** The first entry of a grub.cfg, if that is the default. */
export function parseGrubConfig(text: string): InstalledKernel | undefined {
  const [preamble = "", entry = ""] = text.split(/^[ \t]*menuentry[ \t]/m, 2);
  const defaults = [...preamble.matchAll(/^[ \t]*set default=(.*)/gm)];
  if (defaults.some(([, value = ""]) => !firstEntry.test(value.trim()))) return undefined;
  const body = entry.split(/^[ \t]*\}/m, 1)[0] ?? "";
  const [[kernel, ...args] = []] = valuesOf(body, /^linux(efi|16)?$/);
  return plain(kernel, valuesOf(body, /^initrd(efi|16)?$/)[0] ?? [], args);
}

async function named(files: Files): Promise<InstalledKernel | undefined> {
  for (const folder of entryFolders) {
    const entries = (await files.list(folder)).filter((name) => name.endsWith(".conf") && !name.includes("rescue"));
    // Which of several is the default is for the loader to say.
    if (entries.length > 1) return undefined;
    if (entries[0]) return parseLoaderEntry((await files.text(`${folder}/${entries[0]}`)) ?? "");
  }
  for (const path of grubConfigs) {
    const text = await files.text(path);
    if (text !== undefined) return parseGrubConfig(text);
  }
  return undefined;
}

/** What the boot loader on this file system would start, if that is certain and lies beside it. */
export async function findKernel(files: Files): Promise<InstalledKernel | undefined> {
  const found = await named(files);
  if (!found) return undefined;
  const present = await Promise.all([found.kernel, ...found.initrds].map((path) => files.has(path)));
  return present.every(Boolean) ? found : undefined;
}
