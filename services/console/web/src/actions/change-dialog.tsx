import { counted } from "@ingot/operations/text";
import type { ServerRow } from "@ingot/proto/console";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { api, explain } from "../api/session.ts";
import { Dialog } from "../parts/dialog.tsx";
import { usePaged } from "../parts/table.tsx";
import type { Deed } from "./deeds.ts";

interface Props {
  servers: readonly ServerRow[];
  verb: string;
  /** Or else what is still missing, in words. */
  deed: Deed | string;
  onClose: () => void;
  children?: ReactNode;
}

interface Outcome {
  asked: number;
  failures: { name: string; message: string }[];
  /** Why it broke off. */
  fault?: string;
}

const batchSize = 25;

function Names({ servers }: { servers: readonly ServerRow[] }): ReactNode {
  const [shown, more] = usePaged(servers);
  return (
    <ul className="names" aria-label="Servers">
      {shown.map(({ key, serial, hostname, owner, overrideCode }) => (
        <li key={key}>
          <b className="mono">{key}</b> <span className="muted">{[serial, hostname].filter(Boolean).join(" · ")}</span>
          {overrideCode && (
            <>
              {" "}
              <span className="tag">{owner ? `in use by ${owner}` : "may be in use"}</span>
            </>
          )}
        </li>
      ))}
      {more && <li>{more}</li>}
    </ul>
  );
}

function Report({ outcome: { asked, failures, fault }, total }: { outcome: Outcome; total: number }): ReactNode {
  const [shown, more] = usePaged(failures);
  return (
    <div role="alert">
      <p>
        Done for {(asked - failures.length).toLocaleString("en")} of {counted(total, "server")}.
      </p>
      {fault && <p className="note bad">{fault} Look at the rest before you try again: some may have been changed.</p>}
      <ul className="names">
        {shown.map(({ name, message }) => (
          <li key={name}>
            <b className="mono">{name}</b> was refused. {message}
          </li>
        ))}
        {more && <li>{more}</li>}
      </ul>
    </div>
  );
}

/** Names the servers and what will happen to them, asks, and stays open only to report failures. */
export function ChangeDialog({ servers, verb, deed, onClose, children }: Props): ReactNode {
  const [overriding, setOverriding] = useState(false);
  const [progress, setProgress] = useState<number>();
  const [outcome, setOutcome] = useState<Outcome>();
  const cancelled = useRef(false);
  // Leaving the page stops it too, since nobody could see it go on.
  useEffect(() => {
    cancelled.current = false;
    return () => {
      cancelled.current = true;
    };
  }, []);
  const ready = typeof deed === "string" ? undefined : deed;
  const inUse = ready?.interrupts ? servers.filter(({ overrideCode }) => overrideCode).length : 0;

  async function carryOut({ change }: Deed): Promise<void> {
    const result: Outcome = { asked: 0, failures: [] };
    try {
      while (result.asked < servers.length && !cancelled.current) {
        setProgress(result.asked);
        const batch = servers
          .slice(result.asked, result.asked + batchSize)
          .map(({ key: name, uid, wipeCode, overrideCode }) => ({
            ...{ name, uid, wipeCode },
            overrideCode: overriding && inUse > 0 ? overrideCode : "",
          }));
        result.failures.push(...(await api.changeServers({ servers: batch, change })).failures);
        result.asked += batch.length;
      }
    } catch (error) {
      result.fault = explain(error);
    }
    if (result.asked < servers.length || result.failures.length > 0) setOutcome(result);
    else onClose();
  }

  function stop(): void {
    cancelled.current = true;
  }

  const subject = servers.length === 1 ? (servers[0]?.key ?? "") : counted(servers.length, "server");
  return (
    <Dialog
      title={`${verb} ${subject}${outcome ? "" : "?"}`}
      action={outcome ? undefined : verb.replace(/ of$/, "")}
      destructive={ready?.destructive}
      blocked={!ready || progress !== undefined || (inUse === servers.length && !overriding)}
      onAction={() => void (ready && carryOut(ready))}
      onStop={progress !== undefined && !outcome ? stop : undefined}
      onClose={onClose}
    >
      {outcome ? (
        <Report outcome={outcome} total={servers.length} />
      ) : (
        <>
          {children}
          <p className={ready?.destructive ? "note bad" : "muted"}>{typeof deed === "string" ? deed : deed.effect}</p>
          <Names servers={servers} />
          {inUse > 0 && (
            <label>
              <input type="checkbox" checked={overriding} onChange={({ target }) => setOverriding(target.checked)} />{" "}
              Interrupt {counted(inUse, "server")} in use
            </label>
          )}
          {progress !== undefined && <progress aria-label="Progress" max={servers.length} value={progress} />}
        </>
      )}
    </Dialog>
  );
}
