import { env, root } from "./layout.js";
import { Failure, say } from "./report.js";
import { exitCodeOf, run } from "./run.js";

/**
 * Runs one step of a command in the checkout, with all its output on stderr. Throws unless it succeeds.
 * @param {{ title: string, command: string, args: string[], advice: string, env?: NodeJS.ProcessEnv }} step
 */
export async function step({ title, command, args, advice, env: extra }) {
  say(title);
  const { code, interruptedBy } = await run(command, args, {
    cwd: root,
    env: { ...env, ...extra },
    stdio: ["ignore", 2, 2],
  });
  if (interruptedBy) throw new Failure(`stopped while ${title}`, exitCodeOf(interruptedBy));
  if (code !== 0) throw new Failure(`${title} failed; the cause is above.\n${advice}`, code);
}
