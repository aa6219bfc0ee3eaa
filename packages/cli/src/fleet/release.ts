import { type Server, type ServerClaim, serverClaims, servers } from "@ingot/api";
import { type Client, keyOf } from "@ingot/kube";
import { isPaused } from "@ingot/lifecycle";
import { readinessOf, serverAtStake } from "@ingot/operations";
import { counted } from "@ingot/operations/text";
import { namespaceOf, withCluster } from "../cluster.ts";
import { commandName } from "../command-name.ts";
import { findServer, NoSuchServer } from "../find-server.ts";
import { forEach } from "./batch.ts";
import type { ChangeOptions } from "./change.ts";
import { identify, obtainConsent, selectorDoubt } from "./consent.ts";
import { noSuchClaim, unlessForbidden } from "./lookup.ts";
import { poll } from "./poll.ts";
import { Results } from "./results.ts";

export interface ReleaseOptions extends ChangeOptions {
  wait: boolean;
  timeout: number;
}

const subjectOf = ({ metadata }: ServerClaim): string => `serverclaim/${metadata.name}`;

/** A MetalMachine may have the name of a claim that holds another server, so the owner's name is not enough. */
async function claimOn(kube: Client, { metadata, status }: Server): Promise<ServerClaim> {
  const [namespace, name] = status?.owner?.split("/") ?? [];
  if (!namespace || !name) throw new Error(`No claim has Server ${metadata.name}.`);
  const claim = await kube.get(serverClaims, { namespace, name });
  if (claim && serverAtStake(claim) === metadata.name) return claim;
  throw new Error(
    `Server ${metadata.name} belongs to ${namespace}/${name}, but no ServerClaim of that name has it. ` +
      `See: ${commandName} why ${metadata.name}`,
  );
}

/** A bare word never means a server: run again, it would wipe the system of whoever has claimed that since. */
async function claimNamed(kube: Client, word: string, options: ReleaseOptions): Promise<ServerClaim> {
  const slash = word.indexOf("/");
  const [name, namespace] = [word.slice(slash + 1), slash < 0 ? namespaceOf(kube, options) : word.slice(0, slash)];
  const isServer = slash >= 0 && namespace === "server";
  if (!isServer && options.namespace && options.namespace !== namespace) {
    throw new Error(`${word} is not in namespace ${options.namespace}, which -n names. Give one of the two.`);
  }
  const claim = isServer ? undefined : await kube.get(serverClaims, { namespace, name });
  if (claim) return claim;
  const server = await unlessForbidden(findServer(kube, name)).catch((error: unknown) => {
    if (isServer || !(error instanceof NoSuchServer)) throw error;
  });
  if (!server) throw await noSuchClaim(kube, serverClaims, { namespace, name });
  const { metadata } = await claimOn(kube, server);
  throw new Error(
    `${name} is a Server, and belongs to ${keyOf(metadata)}. To release that claim and wipe the server: ` +
      `${commandName} release ${metadata.name} -n ${metadata.namespace ?? ""}`,
  );
}

async function claimsOf(kube: Client, names: string[], options: ReleaseOptions): Promise<ServerClaim[]> {
  const [namespace, labelSelector] = [namespaceOf(kube, options), options.selector];
  if (!labelSelector) {
    const named = await forEach(
      names,
      () => undefined,
      (name) => claimNamed(kube, name, options),
    );
    return [...new Map(named.map((claim) => [claim.metadata.uid, claim])).values()];
  }
  const claims = await kube.list(serverClaims, { namespace, labelSelector });
  if (claims.length === 0) throw new Error(`No ServerClaim in namespace ${namespace} has the labels ${labelSelector}.`);
  return claims;
}

async function describe(kube: Client, claim: ServerClaim): Promise<{ claim: ServerClaim; line: string }> {
  if (isPaused(claim)) {
    throw new Error("It is paused, and deleting it would leave its server held. Remove its paused annotation first.");
  }
  const name = serverAtStake(claim);
  const server = name ? await unlessForbidden(kube.get(servers, name)) : undefined;
  const holds = name ? `server ${server ? identify(server) : name}` : "no server yet";
  return { claim, line: `${keyOf(claim)}: ${holds}` };
}

/** While the question was open, it may have been given a server, even a running one by adoption. */
async function checkAsShown(kube: Client, shown: ServerClaim): Promise<void> {
  const now = await kube.get(serverClaims, shown.metadata);
  if (!now) return;
  if (now.metadata.uid !== shown.metadata.uid || serverAtStake(now) !== serverAtStake(shown) || isPaused(now)) {
    throw new Error("It has changed since it was shown, and was left as it is. Run the command again.");
  }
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
    const wasAsked = await obtainConsent(kube, proposal, options);
    using results = new Results(names, options);
    const report = (claim: ServerClaim): void => {
      const server = serverAtStake(claim);
      results.add(claim, `released${server ? ` server/${server}` : ""}`);
    };
    const claims = due.map(({ claim }) => claim);
    if (options.dryRun) {
      claims.forEach(report);
      return;
    }

    const deleted = await forEach(claims, subjectOf, async (claim) => {
      if (wasAsked) await checkAsShown(kube, claim);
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
