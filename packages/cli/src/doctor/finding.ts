import { ApiError } from "@ingot/kube";
import { explainFailure } from "../failure.ts";

export const statuses = ["ok", "warning", "failed", "skipped"] as const;

export interface Finding {
  subject: string;
  status: (typeof statuses)[number];
  message: string;
  /** Of all but what is ok. */
  remedy?: string;
}

export type Verdict = Omit<Finding, "subject">;

export const ok = (message: string): Verdict => ({ status: "ok", message });
export const warning = (message: string, remedy: string): Verdict => ({ status: "warning", message, remedy });
export const failed = (message: string, remedy: string): Verdict => ({ status: "failed", message, remedy });
export const skipped = (message: string, remedy: string): Verdict => ({ status: "skipped", message, remedy });

/** Ends a check early, with this verdict. */
export class Concluded extends Error {
  readonly verdict: Verdict;

  constructor(verdict: Verdict) {
    super(verdict.message);
    this.verdict = verdict;
  }
}

/** By the person's RBAC, which says nothing of the installation. A policy's refusal has the same code. */
export function isForbidden(error: unknown): error is ApiError {
  return error instanceof ApiError && error.code === 403 && /User ".*" cannot /.test(error.message);
}

export const askForRight = "Run this as someone who has that right.";

export function verdictOn(error: unknown): Verdict {
  if (error instanceof Concluded) return error.verdict;
  if (isForbidden(error))
    return skipped(`You lack a right: ${error.message.replace(/^.*?(?=User ")/, "")}.`, askForRight);
  if (error instanceof ApiError && error.reason === "KindNotServed")
    return failed(`${error.message}.`, "See the check crds.");
  return failed(explainFailure(error), "Mend that, or pass a longer --timeout if the cluster is only slow.");
}

/** Whatever goes wrong in `work` becomes its finding, so that the other checks go on. */
export async function examine(subject: string, work: () => Promise<Verdict | Verdict[]>): Promise<Finding[]> {
  return [await work().catch(verdictOn)].flat().map((verdict) => ({ subject, ...verdict }));
}

export async function together(...parts: Promise<Finding[]>[]): Promise<Finding[]> {
  return (await Promise.all(parts)).flat();
}

const namesShown = 3;

/** "a, b, c and 7 more" */
export function someOf(names: readonly string[]): string {
  const more = names.length - namesShown;
  return `${names.slice(0, namesShown).join(", ")}${more > 0 ? ` and ${more} more` : ""}`;
}
