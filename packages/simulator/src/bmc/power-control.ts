import { applyPower, type Chassis, type PowerAction } from "./chassis.ts";
import type { BmcQuirks } from "./quirks.ts";

export interface PowerControl extends Disposable {
  order(action: PowerAction): void;
  /** The command that the chassis has yet to follow. */
  pending(): PowerAction | undefined;
}

/** Passes a BMC's power commands to its chassis: at once, late or never. */
export function powerControl(
  chassis: Chassis,
  quirks: Pick<BmcQuirks, "ignorePowerCommands" | "powerChangeMs">,
): PowerControl {
  let pending: { action: PowerAction; since: number } | undefined;
  let timer: NodeJS.Timeout | undefined;

  // Polls, so that a test can hold a change for as long as it likes and then let it go.
  function follow(): void {
    clearTimeout(timer);
    if (!pending) return;
    if (performance.now() - pending.since < quirks.powerChangeMs) {
      timer = setTimeout(follow, 10).unref();
      return;
    }
    const { action } = pending;
    pending = undefined;
    applyPower(chassis, action);
  }

  return {
    order(action) {
      if (quirks.ignorePowerCommands > 0) quirks.ignorePowerCommands--;
      else if (pending?.action !== action) pending = { action, since: performance.now() };
      follow();
    },
    pending: () => pending?.action,
    [Symbol.dispose]: () => clearTimeout(timer),
  };
}
