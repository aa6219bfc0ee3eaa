import { ManifestError } from "@ingot/policy";

/** Why there is no verdict: a policy is broken, or something cannot be read. */
export interface Problem {
  file?: string;
  line?: number;
  message: string;
}

const causes: Record<string, string> = {
  ENOENT: "There is no such file. Check the path.",
  ENOTDIR: "A part of the path is not a folder. Check the path.",
  EACCES: "You may not read this. Change its permissions.",
  EISDIR: "This is a folder. Name each policy in it with --policy.",
};

export function problemOf(file: string, error: unknown): Problem {
  if (error instanceof ManifestError) {
    return { file, line: error.line, message: error.key ? `${error.message} Key: ${error.key}` : error.message };
  }
  const { code = "", message } = error as NodeJS.ErrnoException;
  return { file, message: causes[code] ?? message };
}
