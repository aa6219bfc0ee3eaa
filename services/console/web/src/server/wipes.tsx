import { formatBytes } from "@ingot/operations/text";
import type { TimelineStep, Wipe } from "@ingot/proto/console";
import type { ReactNode } from "react";
import { Empty, Facts } from "../parts/frame.tsx";
import { Mark } from "../parts/standing.tsx";
import { Table } from "../parts/table.tsx";

const toneOf = (outcome: string): "good" | "bad" | "plain" =>
  outcome === "Wiped" ? "good" : outcome === "Failed" ? "bad" : "plain";
const moment = (time: string): string => new Date(time).toLocaleString();

export function Wipes({ last, steps }: { last: Wipe | undefined; steps: TimelineStep[] }): ReactNode {
  if (!last)
    return (
      <Empty title="No wipe has ended yet">
        A machine is wiped when it is accepted, and each time that it is released. Each disk's record then appears here.
      </Empty>
    );
  const ends = steps.filter(({ key }) => key === "WIPED" || key === "WIPE_FAILED").reverse();
  return (
    <>
      <h2>The last wipe</h2>
      <Facts facts={{ Ended: moment(last.time), Cause: last.cause }} />
      <Table
        label="Disks of the last wipe"
        rows={last.disks}
        columns={{
          Disk: (disk) => disk.deviceName,
          Serial: (disk) => <span className="mono">{disk.serialNumber}</span>,
          Outcome: (disk) => <Mark tone={toneOf(disk.outcome)}>{disk.outcome}</Mark>,
          Method: (disk) => disk.method,
          "Read back": (disk) => disk.verifiedBytes > 0 && formatBytes(disk.verifiedBytes),
          Note: (disk) => disk.reason,
        }}
      />
      {ends.length > 0 && (
        <>
          <h2>Attempts on the timeline</h2>
          <Table
            label="Attempts"
            rows={ends}
            columns={{
              Ended: (step) => moment(step.time),
              Outcome: (step) => <Mark tone={step.key === "WIPED" ? "good" : "bad"}>{step.name}</Mark>,
              Detail: (step) => step.detail,
            }}
          />
        </>
      )}
    </>
  );
}
