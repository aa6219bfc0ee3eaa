/** Claims that wait for a server of a class, longest first. A freed server wakes one of them, not all. */
export class WaitingRoom {
  readonly #byClass = new Map<string, Set<string>>();

  join(className: string, claim: string): void {
    this.#byClass.set(className, (this.#byClass.get(className) ?? new Set<string>()).add(claim));
  }

  leave(className: string, claim: string): void {
    const claims = this.#byClass.get(className);
    claims?.delete(claim);
    if (claims?.size === 0) this.#byClass.delete(className);
  }

  /** Takes out the claim that has waited longest, of those that are eligible. */
  next(className: string, isEligible: (claim: string) => boolean): string | undefined {
    const claim = this.#byClass.get(className)?.values().find(isEligible);
    if (claim !== undefined) this.leave(className, claim);
    return claim;
  }
}
