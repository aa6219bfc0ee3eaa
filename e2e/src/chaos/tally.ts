import { machineServiceNames } from "@ingot/stack";
import { nameOf } from "./faults.ts";
import type { Journal } from "./journal.ts";
import { directions, protocols } from "./lossy-udp.ts";
import { bmcFaults, restarted, serviceFaults, temptations, twists } from "./plan.ts";

export const work = ["claims", "releases", "wipes", "installs"];

const onEach = (kind: string, targets: readonly string[]): string[] =>
  targets.map((target) => nameOf({ kind, target }));

const ofProcesses = {
  ...Object.fromEntries(serviceFaults.map((kind) => [kind, onEach(kind, machineServiceNames)])),
  "takeover from a frozen replica": onEach("takeover", ["controller", "power-service"]),
  restart: onEach("restart", restarted),
  "lost answers": ["lost answers"],
};
const lostDatagrams = protocols.flatMap((protocol) => directions.map((direction) => `${protocol} ${direction}`));
const ofBmcs = bmcFaults.map((kind) => `BMC ${kind}`);
const tempted = [...twists, ...temptations, "replayed URLs"];

/** What has yet to happen during the storm, for a seed to have shown anything. */
export function shortfalls(journal: Journal, machines: number): string[] {
  const inStorm = (what: string): number => journal.countOf(what).inStorm;
  const quota = Math.ceil(machines / 4);
  const each = [...Object.values(ofProcesses).flat(), ...lostDatagrams, ...ofBmcs, ...tempted];
  return [
    ...work.flatMap((what) => (inStorm(what) < quota ? `${inStorm(what)} of ${quota} ${what}` : [])),
    ...each.flatMap((what) => (inStorm(what) === 0 ? `no "${what}"` : [])),
  ];
}

/** How often each thing really happened. */
export function tally(journal: Journal): string[] {
  const all = (what: string): number => journal.countOf(what).all;
  const sum = (names: string[]): number => names.reduce((total, what) => total + all(what), 0);
  const listed = (names: string[]): string => names.map((what) => `${what} ${all(what)}`).join(", ");
  const rows = {
    Work: work.map((what) => `${what} ${all(what)} (${journal.countOf(what).inStorm} under faults)`).join(", "),
    Processes: Object.entries(ofProcesses)
      .map(([kind, names]) => `${kind} ${sum(names)}`)
      .join(", "),
    "Lost UDP": `${sum(lostDatagrams)} of ${all("datagrams")}: ${listed(lostDatagrams)}`,
    BMCs: listed(ofBmcs).replaceAll("BMC ", ""),
    Temptations: listed(tempted),
    Operator: listed(["disks mended", "doubted servers started"]),
  };
  return Object.entries(rows).map(([label, text]) => `  ${label.padEnd(13)}${text}`);
}
