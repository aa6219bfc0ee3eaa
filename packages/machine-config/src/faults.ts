import { checkOperation } from "./operations.ts";
import type { PatchSource } from "./render.ts";
import { readStrategicPatch } from "./strategic.ts";
import { Budget, limits, Problem } from "./tree.ts";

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
  for (const [field, { length }] of Object.entries({ configPatches, strategicPatches })) {
    if (length > limits.patches) {
      return [{ field: `spec.${field}`, message: `it has more than ${limits.patches} items. Merge them into fewer` }];
    }
  }
  for (const [index, operation] of configPatches.entries()) {
    check(`spec.configPatches[${index}]`, () => checkOperation(operation));
  }
  for (const [index, text] of strategicPatches.entries()) {
    check(`spec.strategicPatches[${index}]`, () => readStrategicPatch(text, budget));
  }
  return faults;
}
