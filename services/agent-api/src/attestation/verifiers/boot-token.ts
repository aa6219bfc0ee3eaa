import type { Verifier } from "../verifier.ts";

/** For a machine that has no key. It has shown its boot token to get its session, and there is no more to ask. */
export const bootToken: Verifier = {
  challenge: () => Promise.resolve({}),
  verify: () => Promise.resolve(),
};
