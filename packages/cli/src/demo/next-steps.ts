import { dirname } from "node:path";
import type { Stack } from "@ingot/stack";
import { columns, shellWord } from "../terminal.ts";

/** The link signs in as the administrator. A browser sends no fragment, so the token reaches no request line or log. */
export const consoleLine = ({ addresses, kubernetes }: Stack): string =>
  `Open the console: http://${addresses.console}/#token=${kubernetes.token}`;

/** The commands to try, about `example` if there is a machine to try them on. */
export function nextSteps(stack: Stack, example: { server: string; claim: string | undefined } | undefined): string {
  const { kubeconfig, kubectl } = stack.kubernetes;
  // Set by the launcher of the npm package, to the path that it was called by.
  const installed = process.env.INGOT_COMMAND;
  const ingot = installed ? "ingot" : "npm run -s ingot --";
  const tries = example
    ? [
        ["kubectl get servers", "# every machine and its phase"],
        ["kubectl get serverclaims", "# who holds which"],
        [`kubectl describe server ${example.server}`, "# its inventory and last wipe"],
        [`${ingot} timeline ${example.server}`, "# each step, timed"],
        example.claim
          ? [`${ingot} release ${example.claim}`, "# release it, and see it wiped here"]
          : [`${ingot} accept ${example.server}`, "# accept it, and see it wiped here"],
      ]
    : [["kubectl get servers,serverclasses,environments"], ["kubectl explain serverclaim.spec"]];
  const commands = [
    `export KUBECONFIG=${shellWord(kubeconfig)}`,
    `export PATH=${shellWord(dirname(kubectl))}:"$PATH"${installed ? `:${shellWord(dirname(installed))}` : ""}`,
    ...columns(tries),
  ];
  return [
    "",
    "Try these in another terminal:",
    "",
    ...commands.map((command) => `  ${command}`),
    "",
    consoleLine(stack),
    "",
    "The demo keeps running. Press Ctrl-C to stop it.",
  ].join("\n");
}
