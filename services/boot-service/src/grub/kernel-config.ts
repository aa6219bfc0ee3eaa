import { KernelArgsError } from "@ingot/lifecycle";

/** What iPXE would have filled in. An argument that uses one which is absent here is refused. */
export type GrubSettings = Partial<
  Record<"mac" | "ip" | "netmask" | "gateway" | "dns" | "next-server" | "buildarch", string>
>;

export interface GrubKernel {
  /** Paths as GRUB names them. */
  kernel: string;
  initrd: string | undefined;
  /** From kernel-args.ts. */
  commandLine: string;
  settings: GrubSettings;
}

/** Linux keeps this many characters and drops the rest in silence. */
const maxCommandLine = 2047;

/** Between single quotes GRUB expands nothing, and only another single quote ends them. */
export function quoted(text: string): string {
  return `'${text.replace(/[^\x20-\x7e]/g, "?").replaceAll("'", "'\\''")}'`;
}

/**
 * The lines of a grub.cfg that start a kernel. What follows them runs only if that failed.
 * Throws a KernelArgsError for arguments that GRUB would alter.
 */
export function kernelConfig({ kernel, initrd, commandLine, settings }: GrubKernel): string {
  const words = (fillSettings(commandLine, settings).match(/(?:[^ "]|"[^"]*")+/g) ?? []).map(asGrubWord);
  // GRUB hands the initrd over in memory. Told a name, the kernel would look for that file as well.
  const end = words.includes("--") ? words.indexOf("--") : words.length;
  const args = words.filter((word, index) => index > end || !word.startsWith("initrd="));

  const { length } = [`BOOT_IMAGE=${kernel}`, ...args]
    .map((word) => (word.includes(" ") ? `"${word}"` : word))
    .join(" ");
  if (length > maxCommandLine) {
    throw new KernelArgsError(
      `Through GRUB the kernel command line would have ${length} characters, ` +
        `but only ${maxCommandLine} fit. Shorten the kernel arguments.`,
    );
  }
  // GRUB goes on after a command that fails, and would start a kernel whose initrd is missing.
  const boot = initrd === undefined ? ["boot"] : [`if initrd ${quoted(initrd)}; then`, "  boot", "fi"];
  return [
    `if linux ${[kernel, ...args].map(quoted).join(" ")}; then`,
    ...boot.map((line) => `  ${line}`),
    "fi",
    "",
  ].join("\n");
}

/**
 * GRUB puts a backslash before every quote and backslash in a word, which the kernel would keep. But it puts double
 * quotes around a word with a space, and the kernel reads "key=a b" as it reads key="a b".
 */
function asGrubWord(word: string): string {
  const bare = word.replace(/^([^="]*=)?"([^"]*)"$/, "$1$2");
  if (bare === "" || /['"\\]|[^\x20-\x7e]/.test(bare)) {
    throw new KernelArgsError(
      "A kernel argument has a backslash, a single quote, or double quotes that are not around a whole value. " +
        "GRUB cannot pass that on unchanged. Remove it.",
    );
  }
  return bare;
}

const macSeparators: Partial<Record<string, string>> = { hexhyp: "-", hexraw: "" };

function fillSettings(commandLine: string, settings: GrubSettings): string {
  // GRUB knows only the NIC that it was loaded by, which is also iPXE's net0 with the SNP build.
  return commandLine.replace(/\$\{(?:net[0X]\/)?([^}:]*)(?::([^}]*))?\}/g, (_, name: string, form?: string) => {
    const value = Object.hasOwn(settings, name) ? settings[name as keyof GrubSettings] : undefined;
    if (value === undefined || !/^[\w.:]*$/.test(value)) {
      throw new KernelArgsError(
        `A kernel argument has a variable that only iPXE can fill in. Here these are known: ` +
          `${Object.keys(settings).join(", ")}, for the boot interface. Remove the others.`,
      );
    }
    return value.replaceAll(":", macSeparators[form ?? ""] ?? ":");
  });
}
