import { RE2JS } from "@bufbuild/re2";
import { PolicyFault } from "./outcome.ts";

/** RE2 is what Sveltos and Kubernetes take, and unlike JavaScript's patterns it needs only linear time. */
export function compilePattern(source: string, line?: number): RE2JS {
  try {
    return RE2JS.compile(source);
  } catch (error) {
    const message = "A pattern is not valid RE2, which has no look-ahead or back-references. Correct it.";
    throw new PolicyFault(line, message, (error as Error).message);
  }
}
