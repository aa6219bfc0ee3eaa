import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { startProcess } from "@ingot/local-cluster";
import { command } from "./command.ts";
import { labContext } from "./context.ts";

export interface LabTpm extends AsyncDisposable {
  /** They attach it to a VM. */
  qemuArgs: string[];
}

const makerDir = (): string => join(labContext().dir, "tpm-maker");

/** The CA that has certified every TPM of this suite, in PEM. */
export const tpmMakerCa = (): Promise<string> => readFile(join(makerDir(), "issuercert.pem"), "utf8");

/** Has swtpm's own tools make the endorsement key, and certify it as a factory would. */
async function manufacture(state: string): Promise<void> {
  const at = (file: string): string => join(makerDir(), file);
  const settings = (pairs: Record<string, string>): string =>
    Object.entries(pairs)
      .map(([key, value]) => `${key} = ${value}\n`)
      .join("");
  await mkdir(makerDir(), { recursive: true });
  await writeFile(
    at("ca.conf"),
    settings({
      statedir: makerDir(),
      signingkey: at("signkey.pem"),
      issuercert: at("issuercert.pem"),
      certserial: at("serial"),
    }),
  );
  await writeFile(
    at("setup.conf"),
    settings({
      create_certs_tool: "/usr/bin/swtpm_localca",
      create_certs_tool_config: at("ca.conf"),
      create_certs_tool_options: "/etc/swtpm-localca.options",
    }),
  );
  await command("swtpm_setup", [
    "--tpm2",
    "--tpmstate",
    state,
    "--config",
    at("setup.conf"),
    "--create-ek-cert",
    "--lock-nvram",
  ]);
}

export async function startTpm(name: string): Promise<LabTpm> {
  const state = join(labContext().dir, `${name}-tpm`);
  const socket = join(state, "socket");
  await mkdir(state);
  await manufacture(state);
  const args = [
    "socket",
    "--tpm2",
    "--tpmstate",
    `dir=${state}`,
    "--ctrl",
    `type=unixio,path=${socket}`,
    "--terminate",
  ];
  // It ends whenever its VM is switched off.
  const again = ["-c", 'while :; do swtpm "$@"; done', "swtpm", ...args];
  const swtpm = startProcess({ name: "swtpm", command: "sh", args: again, log: join(state, "swtpm.log") });
  await swtpm.ready(() => command("test", ["-S", socket]));
  return {
    qemuArgs: [
      "-chardev",
      `socket,id=tpm,path=${socket}`,
      "-tpmdev",
      "emulator,id=tpm0,chardev=tpm",
      "-device",
      "tpm-tis,tpmdev=tpm0",
    ],
    [Symbol.asyncDispose]: () => swtpm[Symbol.asyncDispose](),
  };
}
