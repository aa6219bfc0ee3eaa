import { type ServerClaim, serverClaims, servers } from "@ingot/api";
import { type Client, keyOf } from "@ingot/kube";
import { isPaused } from "@ingot/lifecycle";
import { readinessOf } from "@ingot/operations";
import { counted } from "@ingot/operations/text";
import { namespaceOf, withCluster } from "../cluster.ts";
import { commandName } from "../command-name.ts";
import { forEach, say } from "./batch.ts";
import type { ChangeOptions } from "./change.ts";
import { identify, obtainConsent, selectorDoubt } from "./consent.ts";
import { noSuchClaim, unlessForbidden } from "./lookup.ts";
import { poll } from "./poll.ts";

export interface ReleaseOptions extends ChangeOptions {
  wait: boolean;
  timeout: number;
}

const subjectOf = ({ metadata }: ServerClaim): string => `serverclaim/${metadata.name}`;

async function claimNamed(kube: Client, namespace: string, name: string): Promise<ServerClaim> {
  const claim = await kube.get(serverClaims, { namespace, name });
  if (claim) return claim;
  const server = await unlessForbidden(kube.get(servers, name));
  if (!server) throw await noSuchClaim(kube, serverClaims, { namespace, name });
  const { owner } = server.status ?? {};
  throw new Error(`${name} is a Server, and ${owner ? `belongs to ${owner}. Name its claim` : "no claim has it"}.`);
}

async function claimsOf(kube: Client, names: string[], options: ReleaseOptions): Promise<ServerClaim[]> {
  const [namespace, labelSelector] = [namespaceOf(kube, options), options.selector];
  if (!labelSelector) {
    return forEach(
      [...new Set(names)],
      () => undefined,
      (name) => claimNamed(kube, namespace, name),
    );
  }
  const claims = await kube.list(serverClaims, { namespace, labelSelector });
  if (claims.length === 0) throw new Error(`No ServerClaim in namespace ${namespace} has the labels ${labelSelector}.`);
  return claims;
}

async function describe(kube: Client, claim: ServerClaim): Promise<{ claim: ServerClaim; line: string }> {
  if (isPaused(claim)) {
    throw new Error("It is paused, and deleting it would leave its server held. Remove its paused annotation first.");
  }
  const name = claim.status?.serverName;
  const server = name ? await unlessForbidden(kube.get(servers, name)) : undefined;
  const holds = name ? `server ${server ? identify(server) : name}` : "no server yet";
  return { claim, line: `${keyOf(claim)}: ${holds}` };
}

async function gone(kube: Client, claim: ServerClaim, deadline: number): Promise<void> {
  let latest = claim;
  for await (const now of poll(kube, serverClaims, claim, deadline)) {
    if (!now) return;
    latest = now;
  }
  const { name, namespace = "" } = claim.metadata;
  throw new Error(
    `It is being deleted, and was not gone in time. ${readinessOf(latest).message} ` +
      `See: ${commandName} why claim/${name} -n ${namespace}`,
  );
}

export function release(names: string[], options: ReleaseOptions): Promise<void> {
  return withCluster(options, async (kube) => {
    const due = await forEach(await claimsOf(kube, names, options), subjectOf, (claim) => describe(kube, claim));
    const proposal = {
      heading: `Releasing a claim WIPES EVERY DISK of its server. This releases ${counted(due.length, "claim")}:`,
      lines: due.map(({ line }) => line),
      doubt: options.selector && selectorDoubt,
    };
    await obtainConsent(proposal, options);
    const report = (claim: ServerClaim): void => {
      const server = claim.status?.serverName;
      say(`${subjectOf(claim)} released${server ? ` server/${server}` : ""}${options.dryRun ? " (dry run)" : ""}`);
    };
    const claims = due.map(({ claim }) => claim);
    if (options.dryRun) {
      claims.forEach(report);
      return;
    }

    const deleted = await forEach(claims, subjectOf, async (claim) => {
      await kube.delete(serverClaims, claim);
      return claim;
    });
    const deadline = performance.now() + options.timeout;
    await forEach(deleted, subjectOf, async (claim) => {
      if (options.wait) await gone(kube, claim, deadline);
      report(claim);
    });
  });
}
