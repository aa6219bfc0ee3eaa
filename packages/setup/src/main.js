// This package runs before anything is installed, on the user's own Node: no dependencies, and nothing after Node 20.
import { commands } from "./commands.js";
import { checkPlatform } from "./platform.js";
import { Failure, say } from "./report.js";

const [name = "", ...args] = process.argv.slice(2);

try {
  checkPlatform();
  const command = commands.get(name);
  if (!command) throw new Failure(`Unknown command "${name}". Use one of: ${[...commands.keys()].join(", ")}.`, 2);
  process.exitCode = await command(args);
} catch (error) {
  const failure = Failure.from(error);
  say(failure.message);
  process.exitCode = failure.exitCode;
}
