import type { ServerRow } from "@ingot/proto/console";
import type { ReactNode } from "react";
import { useParameter } from "../parts/search.tsx";
import { isStuck } from "../parts/standing.tsx";
import { phases } from "./columns.tsx";

function Count(props: { name: string; count: number; pressed: boolean; onClick: () => void }): ReactNode {
  const { name, count, pressed, onClick } = props;
  const tone = count === 0 ? "none" : name === "Stuck" ? "bad" : "";
  return (
    <button className={tone} aria-pressed={pressed} onClick={onClick}>
      <b>{count.toLocaleString("en")}</b> {name}
    </button>
  );
}

/** Each count is also a filter. */
export function Counts({ rows }: { rows: readonly ServerRow[] }): ReactNode {
  const [phase, setPhase] = useParameter("phase");
  const [stuck, setStuck] = useParameter("stuck");
  const byPhase = Map.groupBy(rows, (row) => row.phase);
  return (
    <div className="counts" role="group" aria-label="Counts by phase">
      <Count
        name="All"
        count={rows.length}
        pressed={!phase && !stuck}
        onClick={() => [setPhase, setStuck].forEach((set) => set(""))}
      />
      <Count
        name="Stuck"
        count={rows.filter(isStuck).length}
        pressed={stuck !== ""}
        onClick={() => setStuck(stuck ? "" : "1")}
      />
      {phases.map((name) => (
        <Count
          key={name}
          name={name}
          count={byPhase.get(name)?.length ?? 0}
          pressed={phase === name}
          onClick={() => setPhase(phase === name ? "" : name)}
        />
      ))}
    </div>
  );
}
