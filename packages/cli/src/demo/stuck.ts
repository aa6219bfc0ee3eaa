import type { Condition } from "@ingot/api";
import { findCondition } from "@ingot/kube";
import type { Standing } from "./plan.ts";
import type { DemoMachine } from "./rack.ts";
import { counted } from "./sizes.ts";

const mostNamed = 20;
const namedPerCause = 3;

export interface Stuck {
  machine: DemoMachine;
  /** A few words that machines with the same trouble share. */
  cause: string;
  /** One line: which machine, where it stands, and why. */
  report: string;
}

export function readyOf(object: { status?: { conditions?: Condition[] } } | undefined): Condition | undefined {
  return findCondition(object?.status?.conditions, "Ready");
}

function describe(condition: Condition | undefined): string {
  if (!condition) return "it has no Ready condition; see the controller's log";
  return `Ready=${condition.status} (${condition.reason ?? ""}): ${condition.message ?? ""}`;
}

function explain({ name, simulated }: DemoMachine, { server, claim }: Standing, failure: string | undefined): string {
  const said = simulated.bootFailures.at(-1) ?? simulated.consoleLog.at(-1);
  return [
    server
      ? `${name} (Server ${server.metadata.name}) is ${server.status?.phase ?? "new"}, ${describe(readyOf(server))}`
      : `${name} (UUID ${simulated.uuid}) has no Server.${said ? ` Its console says: ${said}` : ""}`,
    claim?.status?.phase === "Pending" && `Its claim is Pending, ${describe(readyOf(claim))}`,
    failure,
  ]
    .filter(Boolean)
    .join(" ");
}

export function causeOf({ server }: Standing): string {
  return server
    ? `${server.status?.phase ?? "new"} (${readyOf(server)?.reason ?? "no Ready condition"})`
    : "without a Server";
}

export function stuckOf(machine: DemoMachine, standing: Standing, failure: string | undefined): Stuck {
  return { machine, cause: causeOf(standing), report: explain(machine, standing, failure) };
}

/** Names each machine, or if they are many, a few for each cause. */
export function stuckLines(stuck: readonly Pick<Stuck, "cause" | "report">[]): string[] {
  const heading = stuck.length === 1 ? "1 machine is stuck:" : `${counted(stuck.length)} machines are stuck:`;
  if (stuck.length <= mostNamed) return [heading, ...stuck.map(({ report }) => `  ${report}`)];
  const groups = [...Map.groupBy(stuck, ({ cause }) => cause)].sort(([, a], [, b]) => b.length - a.length);
  return [
    heading,
    ...groups.flatMap(([cause, group]) => [
      `  ${counted(group.length)} ${cause}${group.length > namedPerCause ? ", such as" : ""}:`,
      ...group.slice(0, namedPerCause).map(({ report }) => `    ${report}`),
    ]),
  ];
}
