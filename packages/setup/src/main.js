// This package runs before anything is installed, on the user's own Node: no dependencies, and nothing after Node 20.
import { commands } from "./commands.js";
import { Failure, say } from "./report.js";

const [name = "", ...args] = process.argv.slice(2);

try {
  if (process.platform !== "linux" || !["x64", "arm64"].includes(process.arch)) {
    throw new Failure(`Ingot needs Linux on x64 or arm64, and this is ${process.platform} on ${process.arch}.`);
  }
  if (parseInt(process.versions.node) < 20) {
    throw new Failure(`Ingot needs Node 20 or newer to set itself up, and this is ${process.version}.`);
  }
  const command = commands.get(name);
  if (!command) throw new Failure(`Unknown command "${name}". Use one of: ${[...commands.keys()].join(", ")}.`, 2);
  process.exitCode = await command(args);
} catch (error) {
  const failure = Failure.from(error);
  say(failure.message);
  process.exitCode = failure.exitCode;
}
