import { type ReactNode, useEffect, useRef, useState } from "react";
import { Dialog } from "../parts/dialog.tsx";
import { type LinkState, SerialLink } from "./serial-link.ts";

const idle: LinkState = { state: "closed", reason: "", message: "" };

/** It connects only when asked: a BMC has one console, and whoever has it can type as the machine's owner. */
export function Serial({ name }: { name: string }): ReactNode {
  const screen = useRef<HTMLDivElement>(null);
  const button = useRef<HTMLButtonElement>(null);
  const link = useRef<SerialLink>(null);
  const [now, setNow] = useState(idle);
  const [asking, setAsking] = useState<"Take over" | "Send break">();
  useEffect(() => {
    const made = (link.current = screen.current && new SerialLink(screen.current, () => button.current?.focus()));
    return () => made?.dispose();
  }, []);

  function toggle(): void {
    link.current?.disconnect();
    if (now.state === "closed") link.current?.connect(name, false, setNow);
    else setNow(idle);
  }

  function goAhead(): void {
    if (asking === "Take over") link.current?.connect(name, true, setNow);
    else link.current?.sendBreak();
    setAsking(undefined);
  }

  const hints = {
    closed: "Connect to see the serial port, through the BMC.",
    opening: "Connecting…",
    open: "Connected. Ctrl+] leaves the terminal.",
  };
  return (
    <>
      <div className="toolbar">
        <button ref={button} className={now.state === "closed" ? "primary" : undefined} onClick={toggle}>
          {now.state === "closed" ? "Connect" : "Disconnect"}
        </button>
        {now.state === "open" && <button onClick={() => setAsking("Send break")}>Send break</button>}
        {now.state === "closed" && now.reason === "ConsoleInUse" && (
          <button onClick={() => setAsking("Take over")}>Take over</button>
        )}
        <span className="muted" role="status">
          {hints[now.state]}
        </span>
      </div>
      {now.state === "closed" && now.message && (
        <p className="note bad" role="alert">
          {now.message}
        </p>
      )}
      <div className="screen">
        <div ref={screen} />
      </div>
      {asking && (
        <Dialog
          title={`${asking}: ${name}?`}
          action={asking}
          destructive
          onAction={goAhead}
          onClose={() => setAsking(undefined)}
        >
          <p>
            {asking === "Take over"
              ? "Whoever has this console now is cut off."
              : "Linux takes the next key as a SysRq command, which can restart the machine."}
          </p>
        </Dialog>
      )}
    </>
  );
}
