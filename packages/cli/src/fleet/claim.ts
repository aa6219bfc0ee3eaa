import { randomBytes } from "node:crypto";
import { environments, images, type Kind, type KubeObject, type ServerClaim } from "@ingot/api";
import { serverClaims, serverClasses, servers, subnets } from "@ingot/api";
import { type Client, type Draft, keyOf, sameJson, secretBytes, secrets } from "@ingot/kube";
import { namespaceOf, withCluster } from "../cluster.ts";
import { commandName } from "../command-name.ts";
import { findServer } from "../find-server.ts";
import { Nats, type NatsOptions } from "../nats.ts";
import { type DataFormat, formatData, isDataFormat } from "../output.ts";
import { say } from "./batch.ts";
import { publicKeysIn, readInput, rootDeviceIn } from "./claim-input.ts";
import { untilReady } from "./claim-progress.ts";
import { sourcesOf } from "./diagnosis.ts";
import { unlessForbidden } from "./lookup.ts";

export interface ClaimOptions extends NatsOptions {
  class?: string;
  server?: string;
  image?: string;
  environment?: string;
  userData?: string;
  configSecret?: string;
  sshKey?: string[];
  hostname?: string;
  subnet?: string;
  rootDevice?: string[];
  wait: boolean;
  timeout: number;
  dryRun?: boolean;
  output: "text" | "name" | DataFormat;
}

type Spec = ServerClaim["spec"];

/** Only what the user asked for. */
async function specOf(kube: Client, options: ClaimOptions): Promise<Spec> {
  const ref = (name: string | undefined): { name: string } | undefined => (name ? { name } : undefined);
  const keysIn = async (path: string): Promise<string[]> =>
    publicKeysIn(String(await readInput(path, "--ssh-key")), path);
  const { server, configSecret, sshKey, rootDevice } = options;
  // A tenant may be allowed to claim a server by its name, and not to read it.
  const serverName = server && ((await unlessForbidden(findServer(kube, server)))?.metadata.name ?? server);
  return {
    serverClassRef: ref(options.class),
    serverRef: ref(serverName),
    imageRef: ref(options.image),
    environmentRef: ref(options.environment),
    subnetRef: ref(options.subnet),
    hostname: options.hostname,
    configSecretRef: configSecret ? { name: configSecret, key: "value" } : undefined,
    sshAuthorizedKeys: sshKey && [...new Set((await Promise.all(sshKey.map(keysIn))).flat())],
    rootDevice: rootDevice && rootDeviceIn(rootDevice),
  };
}

/** A claim would wait for ever for a misspelt name, and its class cannot be corrected afterwards. */
async function checkReferences(kube: Client, { metadata: { namespace }, spec }: Draft<ServerClaim>): Promise<void> {
  const references: [Kind<KubeObject>, string | undefined][] = [
    [serverClasses, spec.serverClassRef?.name],
    [images, spec.imageRef?.name],
    [environments, spec.environmentRef?.name],
    [subnets, spec.subnetRef?.name],
    [secrets, spec.configSecretRef?.name],
  ];
  for (const [kind, name] of references) {
    const ref = { name: name ?? "", namespace: kind.namespaced ? namespace : undefined };
    if (!name || (await unlessForbidden(kube.get(kind, ref).then(Boolean))) !== false) continue;
    const advice =
      kind === secrets
        ? "Give the machine's config with --user-data FILE or --config-secret NAME, or give --image or --ssh-key."
        : `List them with: kubectl get ${kind.plural}`;
    throw new Error(`Nothing was claimed: there is no ${kind.kind} ${keyOf(ref)}. ${advice}`);
  }
}

/** The claim owns the Secret, so the two go together. */
async function storeUserData(
  kube: Client,
  { apiVersion, kind, metadata, spec }: ServerClaim,
  userData: Buffer,
): Promise<void> {
  const { name = "", key = "value" } = spec.configSecretRef ?? {};
  const ownerReferences = [{ apiVersion, kind, name: metadata.name, uid: metadata.uid }];
  const data = { [key]: userData.toString("base64") };
  await kube.create(secrets, { metadata: { namespace: metadata.namespace, name, ownerReferences }, data });
}

async function draftOf(kube: Client, name: string, asked: Spec, options: ClaimOptions): Promise<Draft<ServerClaim>> {
  const metadata = { name, namespace: namespaceOf(kube, options) };
  const spec = { ...asked };
  // Whoever writes `claim SERVER` means that machine, and not any other under its name.
  if (!spec.serverRef && !spec.serverClassRef && (await unlessForbidden(kube.get(servers, name))))
    spec.serverRef = { name };
  if (!spec.serverRef) spec.serverClassRef ??= { name: "any" };
  if (!options.userData && !spec.imageRef && !spec.sshAuthorizedKeys) spec.configSecretRef ??= { name, key: "value" };
  await checkReferences(kube, { metadata, spec });
  // A name of its own, so that the claim can never start on the config that an earlier namesake left behind.
  const ownName = `${name.slice(0, 200).replace(/[.-]+$/, "")}-config-${randomBytes(3).toString("hex")}`;
  if (options.userData) spec.configSecretRef = { name: ownName, key: "value" };
  return { metadata, spec };
}

async function create(kube: Client, draft: Draft<ServerClaim>, userData: Buffer | undefined): Promise<ServerClaim> {
  const made = await kube.create(serverClaims, draft);
  try {
    if (userData) await storeUserData(kube, made, userData);
  } catch (error) {
    // Without its Secret it has taken no server, so this wipes nothing.
    await unlessForbidden(kube.delete(serverClaims, made));
    throw error;
  }
  return made;
}

/** A second run changes nothing in a claim, and must not seem to have. It only supplies a Secret that is missing. */
async function resume(
  kube: Client,
  found: ServerClaim,
  asked: Spec,
  userData: Buffer | undefined,
  dryRun = false,
): Promise<void> {
  const refuse = (fault: string): Error => new Error(`ServerClaim ${keyOf(found)} ${fault}`);
  if (found.metadata.deletionTimestamp) throw refuse("is being released. Wait until it is gone.");
  const differing = (Object.keys(asked) as (keyof Spec)[]).filter(
    (key) => asked[key] && !sameJson(asked[key], found.spec[key]),
  );
  const ref = found.spec.configSecretRef;
  const secret = userData && ref && (await kube.get(secrets, { ...found.metadata, name: ref.name }));
  const isOther = userData && (!ref || (secret && !userData.equals(secretBytes(secret, ref.key) ?? Buffer.of())));
  const differences = [...differing, ...(isOther ? ["config"] : [])];
  if (differences.length > 0) {
    throw refuse(`exists with another ${differences.join(" and ")}, and was left as it is. Choose another name.`);
  }
  if (userData && !secret && !dryRun) await storeUserData(kube, found, userData);
}

function print(result: Draft<ServerClaim>, { output }: ClaimOptions, text: string): void {
  const subject = `serverclaim/${result.metadata.name}`;
  const type = { apiVersion: `${serverClaims.group}/${serverClaims.version}`, kind: serverClaims.kind };
  if (isDataFormat(output)) console.log(formatData({ ...type, ...result }, output));
  else say(output === "name" ? subject : `${subject} ${text}`);
}

export async function claim(name: string, options: ClaimOptions): Promise<void> {
  const userData = options.userData ? await readInput(options.userData, "--user-data") : undefined;
  await withCluster(options, async (kube, place) => {
    const namespace = namespaceOf(kube, options);
    const asked = await specOf(kube, options);
    const found = await kube.get(serverClaims, { namespace, name });
    if (found) await resume(kube, found, asked, userData, options.dryRun);
    const outcome = found ? "unchanged" : "created";
    if (options.dryRun) {
      print(found ?? (await draftOf(kube, name, asked, options)), options, `${outcome} (dry run)`);
      return;
    }

    const made = found ?? (await create(kube, await draftOf(kube, name, asked, options), userData));
    if (!options.wait || options.output === "text") print(made, options, outcome);
    if (!options.wait) return;

    await using nats = new Nats(kube, place, options);
    const ready = await untilReady(kube, sourcesOf(kube, nats), made, options.timeout);
    if (!ready) {
      const about = `${name} -n ${namespace}`;
      throw new Error(
        `The claim was not ready in time, and still stands. Go on watching with "${commandName} claim ${about}", ` +
          `or give it up with "${commandName} release ${about}".`,
      );
    }
    const { serverName = "", addresses = [] } = ready.status ?? {};
    const at = addresses.length > 0 ? ` at ${addresses.map(({ address }) => address).join(", ")}` : "";
    print(ready, options, `ready on server/${serverName}${at}`);
  });
}
