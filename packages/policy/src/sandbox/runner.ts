import { LRUCache } from "lru-cache";
import { ManifestError } from "../manifests/error.ts";
import { decodeText } from "../manifests/text.ts";
import { maxViolations, tidy } from "../messages.ts";
import { type Compiled, type Compiler, type Finding, type Outcome, PolicyFault } from "../outcome.ts";
import { maskedSubject } from "../secrets.ts";
import type { Fault, Language, Policy, Subject } from "../types.ts";
import type { Job } from "./protocol.ts";

function faultOf(error: unknown, confidential: boolean): Fault {
  if (error instanceof ManifestError) return { line: error.line, message: error.message };
  if (error instanceof RangeError) return { message: "The policy recurses without end, or builds too large a value." };
  // Anything else leaves the sandbox in an unknown state, and ends it.
  if (!(error instanceof PolicyFault)) throw error;
  const { line, message, detail } = error;
  return { line, message: tidy(detail && !confidential ? `${message} ${detail}` : message) };
}

/** Does a sandbox's jobs, on the subject that it was given last. */
export class Runner {
  readonly #compilers: Record<Language, Compiler>;
  /** Compiled, a policy is many times the size of its text, and shares the heap with the one that runs. */
  readonly #compiled = new LRUCache<string, Compiled>({
    max: 512,
    maxSize: 2 ** 20,
    sizeCalculation: (_, key) => key.length,
  });
  #subject: { real: Subject; masked?: Subject } | undefined;

  constructor(compilers: Record<Language, Compiler>) {
    this.#compilers = compilers;
  }

  load(json: string): void {
    this.#subject = undefined;
    this.#subject = { real: JSON.parse(json) as Subject };
  }

  run(job: Job): Outcome {
    const findings: Finding[] = [];
    try {
      const compiled = this.#compile(job.policy);
      if (job.kind === "lint") compiled.lint?.();
      else {
        for (const finding of compiled.check(this.#subjectFor(job.masked))) {
          const message = tidy(finding.message) || "The policy refuses this, and gives no reason.";
          if (findings.push({ ...finding, message }) > maxViolations) break;
        }
      }
      return { findings };
    } catch (error) {
      return { findings, fault: faultOf(error, job.policy.confidential ?? false) };
    }
  }

  #subjectFor(masked: boolean): Subject {
    if (!this.#subject) throw new Error("There is no subject.");
    return masked ? (this.#subject.masked ??= maskedSubject(this.#subject.real)) : this.#subject.real;
  }

  #compile({ language, text, confidential = false }: Policy): Compiled {
    const key = `${language} ${confidential} ${text}`;
    let compiled = this.#compiled.get(key);
    if (!compiled) {
      compiled = this.#compilers[language](decodeText(text), confidential);
      this.#compiled.set(key, compiled);
    }
    return compiled;
  }
}
