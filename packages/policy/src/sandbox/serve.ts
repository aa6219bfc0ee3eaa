import { createContext, Script } from "node:vm";
import { compileCel } from "../cel/compile.ts";
import { luaCompiler } from "../lua/compile.ts";
import { compileOpenApi } from "../openapi/compile.ts";
import { type Outcome, OutOfMemory } from "../outcome.ts";
import { type Job, type Limits, outOfMemory, outOfTime, type Request } from "./protocol.ts";
import { Runner } from "./runner.ts";

const limits = JSON.parse(process.argv[2] ?? "") as Limits;
const runner = new Runner({ lua: await luaCompiler(limits.memoryBytes), cel: compileCel, openapi: compileOpenApi });

// The context isolates nothing. It is how Node offers to interrupt code, be it WebAssembly or a regular expression.
// With the deadline kept here, a busy parent cannot make a policy late, and a dead one cannot leave it running.
const context = createContext({});
const call = new Script("run()");

function runInTime(job: Job): Outcome {
  context.run = () => runner.run(job);
  try {
    return call.runInContext(context, { timeout: Math.ceil(limits.timeoutMs) }) as Outcome;
  } catch (error) {
    if (error instanceof OutOfMemory) return outOfMemory(limits);
    if ((error as NodeJS.ErrnoException).code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return outOfTime(limits);
    throw error;
  }
}

const answer = (outcome: Outcome): void => void process.send?.(outcome);

// Nothing but the channel keeps this process alive, so it ends with its parent.
process.on("message", (request: Request) => {
  if (request.kind === "subject") runner.load(request.json);
  answer(request.kind === "subject" ? { findings: [] } : runInTime(request));
});
answer({ findings: [] });
