import type { Fault, Subject, Violation } from "./types.ts";

export interface Finding extends Violation {
  /** Tells the rules of a policy apart, so that two runs can be compared. */
  rule: string;
}

/** What one run of a policy gives. */
export interface Outcome {
  findings: Finding[];
  fault?: Fault;
}

/** A policy that is ready to run. Either method may throw PolicyFault. */
export interface Compiled {
  /** What is left to find out after compiling. */
  lint?(): void;
  check(subject: Subject): Iterable<Finding>;
}

/** Throws PolicyFault for a broken policy. With `confidential`, no finding quotes the policy. */
export type Compiler = (text: string, confidential: boolean) => Compiled;

export class PolicyFault extends Error {
  readonly line: number | undefined;
  /** The part that may quote the policy. The message does not. */
  readonly detail: string | undefined;

  constructor(line: number | undefined, message: string, detail?: string) {
    super(message);
    this.line = line;
    this.detail = detail;
  }
}

export const emptyPolicy = (): PolicyFault => new PolicyFault(1, "The policy is empty. Add a rule, or remove it.");

export class OutOfMemory extends Error {}

export const transient = (message: string): Outcome => ({ findings: [], fault: { message, transient: true } });
