import { readDocuments } from "./documents.ts";
import { checkOperation } from "./operations.ts";
import type { PatchSource } from "./render.ts";
import { Budget, Problem } from "./tree.ts";

export interface PatchFault {
  /** Such as "spec.strategicPatches[2]". */
  field: string;
  /** The cause and the remedy. It never quotes the patch. */
  message: string;
}

/** The patches of a Server or a class that could apply to no config at all. */
export function patchFaults({ configPatches = [], strategicPatches = [] }: Omit<PatchSource, "label">): PatchFault[] {
  const budget = new Budget();
  const faults: PatchFault[] = [];
  const check = (field: string, read: () => unknown): void => {
    try {
      read();
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      faults.push({ field, message: error.message });
    }
  };
  configPatches.forEach((operation, index) => check(`spec.configPatches[${index}]`, () => checkOperation(operation)));
  strategicPatches.forEach((text, index) =>
    check(`spec.strategicPatches[${index}]`, () => readDocuments(text, budget)),
  );
  return faults;
}
