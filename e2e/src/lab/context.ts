import { readlinkSync } from "node:fs";
import { isIsolated } from "../measure/isolate.ts";

export interface LabContext {
  /** The suite's own folder. It is kept if the suite fails. */
  dir: string;
  /** The built agent, for boot-service's --agent-dir. */
  agentDir: string;
}

const networkNamespace = (): string => readlinkSync("/proc/self/ns/net");

/** How the runner hands the context to a suite. */
export function variablesFor({ dir, agentDir }: LabContext): Record<string, string> {
  return { INGOT_LAB_DIR: dir, INGOT_LAB_AGENT_DIR: agentDir, INGOT_LAB_OUTSIDE: networkNamespace() };
}

/** For a benchmark, which has isolated itself: it makes its process the lab's. */
export function enterLab(context: LabContext): void {
  if (!isIsolated()) throw new Error("The lab runs only in a network namespace of its own.");
  Object.assign(process.env, variablesFor(context), { INGOT_LAB_OUTSIDE: "another" });
}

/** Throws unless the runner started this suite. On a real network, a suite would offer to boot every machine. */
export function labContext(): LabContext {
  const { INGOT_LAB_DIR: dir, INGOT_LAB_AGENT_DIR: agentDir, INGOT_LAB_OUTSIDE: outside } = process.env;
  if (!dir || !agentDir || !outside || outside === networkNamespace()) {
    throw new Error('A lab suite runs only in a network namespace of its own. Start it with "npm run test:lab".');
  }
  return { dir, agentDir };
}
