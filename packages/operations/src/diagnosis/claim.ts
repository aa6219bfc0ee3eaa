import type { Environment, Image, Server, ServerClass } from "@ingot/api";
import { keyOf } from "@ingot/kube";
import { choiceOf, type Claimant, judge, selectorFault } from "@ingot/lifecycle";
import { readinessOf } from "../summary.ts";
import { counted } from "../text.ts";
import { explainFile, explainJoin, explainPending, explainServer, unseenByController } from "./reasons.ts";
import type { Diagnosis, Evidence, Glance } from "./types.ts";

export function serverNameOf(claim: Claimant): string | undefined {
  if (claim.status && "serverName" in claim.status) return claim.status.serverName;
  return claim.status && "ready" in claim.status && claim.status.ready ? claim.spec.serverRef?.name : undefined;
}

/** The server that deleting the claim would wipe. The controller goes by its record, which a restore keeps and the status does not. */
export const serverAtStake = (claim: Claimant): string | undefined => choiceOf(claim)?.server ?? serverNameOf(claim);

/** What a claim that is a node waits for once its machine is installed. */
export function nodeFault({ status }: Claimant): Diagnosis | undefined {
  const node = status && "node" in status ? status.node : undefined;
  if (!node?.reason || node.ready) return undefined;
  return { ...explainJoin(node.reason), evidence: [{ source: `Node (${node.reason})`, text: node.message ?? "" }] };
}

/** How a claim stands by its own status. */
export function glanceAtClaim(claim: Claimant): Glance {
  const { ready, reason } = readinessOf(claim);
  if (!reason && !ready) return { ...unseenByController, step: "Allocation" };
  if (!serverNameOf(claim)) return explainPending(reason);
  return ready
    ? (nodeFault(claim) ?? explainServer("Installed", true, "In use"))
    : explainServer(reason, false, "Install");
}

export function claimEvidence(claim: Claimant): Evidence {
  const { reason, message } = readinessOf(claim);
  return { source: `${claim.kind} ${keyOf(claim)} (${reason || "no status"})`, text: message };
}

/** Undefined if every file is ready. */
export function fileFault(holder: Image | Environment): Diagnosis | undefined {
  const failed = (holder.status?.conditions ?? []).filter(({ status }) => status !== "True");
  const first = failed.find(({ reason }) => reason !== "Fetching") ?? failed[0];
  if (!first) return holder.status ? undefined : { ...explainFile("Fetching"), evidence: [] };
  const { reason = "", message = "" } = first;
  const evidence = [{ source: `${holder.kind} ${holder.metadata.name} (${reason})`, text: message }];
  const expected = "checksum" in holder.spec ? holder.spec.checksum : "sha512" in first ? first.sha512 : undefined;
  if (reason === "ChecksumMismatch" && expected) evidence.push({ source: "Expected checksum", text: expected });
  return { ...explainFile(reason), evidence };
}

/** Each test of a class, as a class of its own. */
export function testsOf(serverClass: ServerClass): [words: string, test: ServerClass][] {
  const { selector: { matchLabels = {}, matchExpressions = [] } = {}, qualifiers = {} } = serverClass.spec;
  const only = (words: string, spec: ServerClass["spec"]): [string, ServerClass] => [words, { ...serverClass, spec }];
  return [
    ...Object.entries(matchLabels).map(([key, value]) =>
      only(`the label ${key}=${value}`, { selector: { matchLabels: { [key]: value } } }),
    ),
    ...matchExpressions.map((each) =>
      only(`the selector ${[each.key, each.operator, ...(each.values ?? [])].join(" ")}`, {
        selector: { matchExpressions: [each] },
      }),
    ),
    ...Object.entries(qualifiers).map(([key, value]) =>
      only(`qualifiers.${key} ${JSON.stringify(value)}`, { qualifiers: { [key]: value } }),
    ),
  ];
}

export const matches = (server: Server, serverClass: ServerClass): boolean =>
  !selectorFault(serverClass) && judge(server, serverClass) === true;

/** The tests of the class that the server fails, in words. */
export function testsFailedBy(server: Server, serverClass: ServerClass): string[] {
  return testsOf(serverClass).flatMap(([words, test]) => (matches(server, test) ? [] : words));
}

function whyNotFree({ spec, status }: Server): string {
  if (!spec.accepted) return "not accepted";
  return spec.cordoned ? "cordoned" : (status?.phase ?? "new");
}

/** Where the servers of a class are, or else which of its tests keeps them out. */
export function censusOf(serverClass: ServerClass, servers: readonly Server[]): Evidence[] {
  const source = `ServerClass ${serverClass.metadata.name}`;
  if (servers.length === 0) return [{ source, text: "There are no Servers at all. Boot a machine from the network." }];
  const matching = servers.filter((server) => matches(server, serverClass));
  const of = `of ${counted(servers.length, "server")}`;
  if (matching.length > 0) {
    const groups = [...Map.groupBy(matching, whyNotFree)].map(([state, { length }]) => `${length} ${state}`);
    return [{ source, text: `It matches ${matching.length} ${of}: ${groups.join(", ")}.` }];
  }
  const tests = testsOf(serverClass).map(([words, test]) => {
    const passing = servers.filter((server) => matches(server, test)).length;
    return { source, text: `${passing} ${of} ${passing === 1 ? "passes" : "pass"} ${words}.` };
  });
  return [{ source, text: `It matches none ${of}.` }, ...tests];
}
