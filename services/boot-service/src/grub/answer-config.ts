import type { BootFromDiskMethod } from "@ingot/api";
import { type Architecture, initrdName, KernelArgsError, kernelName } from "@ingot/lifecycle";
import { type Answer, refusal } from "../answer/answer.ts";
import { failurePrefix, type GrubQuestion } from "./bootstrap.ts";
import { kernelConfig, quoted } from "./kernel-config.ts";
import { efiSuffix } from "./signed-loaders.ts";

/** The answer as a config for GRUB on the network. Arguments that GRUB cannot pass on turn it into a refusal. */
export function answerConfig(answer: Answer, { query, settings }: GrubQuestion): { answer: Answer; config: string } {
  switch (answer.target) {
    case "disk":
      return { answer, config: diskConfig(answer.method, query.architecture) };
    case "refused":
      // As with iPXE, only a 404 sends the machine back to its firmware. After anything else it asks again.
      return { answer, config: `echo ${quoted(`Ingot: ${answer.detail}`)}\n${answer.status === 404 ? "exit\n" : ""}` };
    case "agent":
    case "environment":
      try {
        const { name, commandLine, hasInitrd } = answer.kernel;
        const initrd = hasInitrd ? `/env/${name}/${initrdName}` : undefined;
        const config = kernelConfig({ kernel: `/env/${name}/${kernelName}`, initrd, commandLine, settings });
        const failure = `/${failurePrefix}uuid=${query.uuid}&mac=${query.mac}`;
        return { answer, config: `${config}source ${quoted(failure)}\n` };
      } catch (error) {
        if (!(error instanceof KernelArgsError)) throw error;
        const refused = { ...refusal(412, "bad-kernel-args", error.message), server: answer.server };
        return answerConfig(refused, { query, settings });
      }
  }
}

/**
 * GRUB's exit always reports success, on which some firmware opens its menu. So both of the other methods start a
 * disk's loader from here: a distribution's shim before the removable-media path, which an installer's stick has too.
 */
function diskConfig(method: BootFromDiskMethod, architecture: Architecture): string {
  if (method === "ipxe-exit") return "exit\n";
  const suffix = efiSuffix(architecture);
  const loaders = [`(hd*,*)/EFI/*/shim${suffix}.efi`, `(hd*,*)/EFI/BOOT/BOOT${suffix.toUpperCase()}.EFI`];
  return [
    `for loader in ${loaders.join(" ")}; do`,
    '  if [ -f "${loader}" ]; then',
    // The next loader is told that it came from the root device, and looks for its own files there.
    `    regexp --set=1:root '^\\(([^)]*)\\)' "\${loader}"`,
    '    if chainloader "${loader}"; then',
    "      boot",
    "    fi",
    "  fi",
    "done",
    "exit",
    "",
  ].join("\n");
}
