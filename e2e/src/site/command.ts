import { execFile } from "node:child_process";
import { join } from "node:path";

export interface Outcome {
  code: number;
  stdout: string;
  stderr: string;
}

const file = process.env.INGOT_RUN_SOURCE === "1" ? "src/main.ts" : "dist/main.js";

/** The command line that runs `ingot`. */
export const ingotCommand = [process.execPath, join(import.meta.dirname, "../../../packages/cli", file)] as const;

/** Runs `ingot` on this cluster and no other, with no terminal. */
export function ingot(kubeconfig: string, ...args: string[]): Promise<Outcome> {
  const [node, main] = ingotCommand;
  return new Promise((resolve) => {
    execFile(node, [main, ...args], { env: { KUBECONFIG: kubeconfig } }, (error, stdout, stderr) => {
      resolve({ code: error ? Number(error.code ?? -1) : 0, stdout, stderr });
    });
  });
}

/** Like `ingot`, but it must succeed. Returns what it printed. */
export async function ingotSucceeds(kubeconfig: string, ...args: string[]): Promise<string> {
  const { code, stdout, stderr } = await ingot(kubeconfig, ...args);
  if (code !== 0) throw new Error(`ingot ${args.join(" ")} ended with ${code}: ${stderr}`);
  return stdout;
}
