import type { ServerRow, WatchServerResponse } from "@ingot/proto/console";
import { lazy, type ReactNode, Suspense, useState } from "react";
import { Link } from "wouter";
import { Actions } from "../actions/actions.tsx";
import { useFeed, wholeFeed } from "../api/feed.ts";
import { api } from "../api/session.ts";
import { sizeOf } from "../fleet/columns.tsx";
import { Empty, Facts, Fed, Heading } from "../parts/frame.tsx";
import { serverPath } from "../parts/links.tsx";
import { Why } from "../parts/standing.tsx";
import { Age } from "../parts/time.tsx";
import { Hardware } from "./hardware.tsx";
import { Logs } from "./logs.tsx";
import { Timeline } from "./timeline.tsx";
import { Wipes } from "./wipes.tsx";

// The terminal is as large as all the rest.
const Serial = lazy(async () => ({ default: (await import("./serial.tsx")).Serial }));

const tabs = { "": "Timeline", hardware: "Hardware", wipes: "Wipes", logs: "Logs", serial: "Serial console" };

function Tab({ tab, server, data }: { tab: string; server: ServerRow; data: WatchServerResponse }): ReactNode {
  switch (tab) {
    case "hardware":
      return <Hardware server={server} hardware={data.hardware} />;
    case "wipes":
      return <Wipes last={data.lastWipe} steps={data.steps} />;
    case "logs":
      return <Logs name={server.key} />;
    case "serial":
      return (
        <Suspense>
          <Serial name={server.key} />
        </Suspense>
      );
    default:
      return <Timeline steps={data.steps} diagnosis={data.diagnosis} />;
  }
}

function Overview({ server, lastAction }: { server: ServerRow; lastAction: string }): ReactNode {
  const { phase, phaseSince, cordoned, owner } = server;
  return (
    <Facts
      facts={{
        Phase: (
          <>
            {phase || "New"}{" "}
            <span className="muted">
              {phaseSince && "for "}
              <Age time={phaseSince} />
            </span>{" "}
            {cordoned && <span className="tag">cordoned</span>}
          </>
        ),
        Claim: owner && <Link href={`/claims?q=${encodeURIComponent(server.key)}`}>{owner}</Link>,
        Power: server.power,
        Model: `${server.manufacturer} ${server.model}`.trim(),
        Size: sizeOf(server),
        Serial: server.serial,
        Hostname: server.hostname,
        Addresses: server.addresses.join(", "),
        BMC: server.bmc,
        "Last action": lastAction,
      }}
    />
  );
}

export function ServerPage({ name, tab }: { name: string; tab: string }): ReactNode {
  const [feed] = useState(() => wholeFeed((options) => api.watchServer({ name }, options)));
  const live = useFeed(feed);
  const server = live.data?.server;
  return (
    <>
      <Heading title={name}>{server && <Actions servers={[server]} offersWipe />}</Heading>
      <Fed live={live}>
        {(data) =>
          server ? (
            <>
              <Overview server={server} lastAction={data.lastAction} />
              <Why diagnosis={data.diagnosis} />
              <nav className="tabs" aria-label="Server">
                {Object.entries(tabs).map(([path, label]) => (
                  <Link
                    key={path}
                    replace
                    href={[serverPath(name), path].filter(Boolean).join("/")}
                    aria-current={path === tab ? "page" : undefined}
                  >
                    {label}
                  </Link>
                ))}
              </nav>
              <Tab key={server.uid} {...{ tab, server, data }} />
            </>
          ) : (
            <Empty title="There is no such Server">
              It may have been deleted, or not have booted yet. <Link href="/">Search the fleet</Link>.
            </Empty>
          )
        }
      </Fed>
    </>
  );
}
