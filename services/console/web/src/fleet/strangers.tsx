import { counted } from "@ingot/operations/text";
import { Standing, type Stranger } from "@ingot/proto/console";
import type { ReactNode } from "react";
import { Mark, Why } from "../parts/standing.tsx";
import { Age } from "../parts/time.tsx";

/** A machine that fails on its first boot has no Server, so no row would ever show it. */
export function Strangers({ strangers }: { strangers: readonly Stranger[] }): ReactNode {
  if (strangers.length === 0) return null;
  const stuck = strangers.filter(({ diagnosis }) => diagnosis?.standing === Standing.STUCK).length;
  return (
    <details className="strangers">
      <summary>
        <Mark tone={stuck > 0 ? "bad" : "busy"}>
          {counted(strangers.length, "machine has", "machines have")} asked to boot, with no Server yet
          {stuck > 0 && `: ${stuck} stuck`}
        </Mark>
      </summary>
      <div tabIndex={0}>
        {strangers
          .toSorted((a, b) => a.mac.localeCompare(b.mac))
          .map(({ mac, lastSeen, diagnosis }) => (
            <article key={mac} aria-label={mac}>
              <p>
                <b className="mono">{mac}</b>{" "}
                <span className="muted">
                  last seen <Age time={lastSeen} suffix=" ago" />
                </span>
              </p>
              <Why diagnosis={diagnosis} />
            </article>
          ))}
      </div>
    </details>
  );
}
