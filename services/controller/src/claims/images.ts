import {
  annotations,
  type ImageChoice,
  type Server,
  type ServerClaim,
  serverClaims,
  type ServerClass,
} from "@ingot/api";
import { readMachine } from "@ingot/fleet";
import { condition, type WantedCondition } from "@ingot/kube";
import {
  answerReimageRequest,
  hasOpenInstall,
  holdsDataOf,
  imageChoiceFor,
  imageFault,
  imageNameFor,
  recordsOf,
} from "@ingot/lifecycle";
import type { Claimant, Machine } from "@ingot/lifecycle";
import { moment, type Context } from "../context.ts";
import { commit } from "../servers/commit.ts";
import { freshPolicy } from "../servers/policy.ts";
import { checkConfig } from "./config.ts";

/** The Image that the claim asks for on this server, or why it cannot be had. Undefined if it asks for an Environment. */
export function wantedImage(
  { images }: Context,
  claim: Claimant,
  server: Server,
  serverClass: ServerClass | undefined,
): ImageChoice | string | undefined {
  const name = imageNameFor(claim, server, serverClass);
  if (name === undefined) return undefined;
  const image = images.get(name);
  return imageFault(name, image) ?? (image && imageChoiceFor(claim, image, server, serverClass));
}

/** The same, on the server that it holds. */
export function wantedOn(
  context: Context,
  claim: Claimant,
  { server, binding }: Machine,
): ReturnType<typeof wantedImage> {
  return wantedImage(context, claim, server, context.classes.get(binding?.spec.serverClassRef?.name ?? ""));
}

const noImage = "The claim names no Image. To get an Environment in the place of one, release the server.";

/** Undefined for a claim that has nothing to do with Images. */
export function imageCurrent(context: Context, claim: ServerClaim, machine: Machine): WantedCondition | undefined {
  const present = recordsOf(machine.server).holder?.install;
  const wanted = wantedOn(context, claim, machine);
  const say = (holds: boolean, reason: string, message: string): WantedCondition =>
    condition("ImageCurrent", holds, reason, message);
  if (wanted === undefined) return present && say(false, "NoImage", noImage);
  if (typeof wanted === "string") return say(false, "ImageNotReady", wanted);
  const { holder, installed, installing } = recordsOf(machine.server);
  if (holder?.reimageFault && present?.checksum !== wanted.checksum) {
    return say(false, "ReimageFailed", `The last reimage was called off, and wrote nothing. ${holder.reimageFault}`);
  }
  if (present?.checksum === wanted.checksum) {
    if (present.writtenAt ?? (installed && installing?.sealing))
      return say(true, "Current", `The server has Image ${wanted.image}.`);
    return say(false, "NotWritten", `No complete write of Image ${wanted.image} is on record.`);
  }
  const { namespace = "", name } = claim.metadata;
  return say(
    false,
    "ReimageNeeded",
    `The claim asks for Image ${wanted.image}, which is not what was installed. To install it, and wipe every disk ` +
      `that is not kept: kubectl annotate -n ${namespace} serverclaim ${name} ${annotations.reimage}=CODE, with its status.reimageCode.`,
  );
}

/** Decides on uncached reads. The request is removed either way, so that none lies in wait. */
export async function answerReimage(context: Context, cached: ServerClaim, server: string): Promise<void> {
  const { kube, recorder } = context;
  const [claim, machine, policy] = await Promise.all([
    kube.get(serverClaims, cached),
    readMachine(kube, server),
    freshPolicy(context),
  ]);
  const code = claim?.metadata.annotations?.[annotations.reimage];
  if (!claim || code === undefined || claim.metadata.deletionTimestamp || !machine || !holdsDataOf(machine, claim))
    return;

  const isAnswered = recordsOf(machine.server).holder?.install?.request === code;
  if (!isAnswered) {
    const wanted = (await checkConfig(context, claim))?.message ?? wantedOn(context, claim, machine) ?? noImage;
    const answer = answerReimageRequest(machine, { code, claimUid: claim.metadata.uid, wanted }, policy, moment());
    if (typeof answer === "string") recorder.warning(claim, "Reimage", `The request to reimage was refused: ${answer}`);
    else await commit(context, machine.server, answer);
  }
  const now = context.fleet.servers.get(server) ?? machine.server;
  // A mark that is older than the install is about the system that is being replaced.
  const used = { [annotations.reimage]: null, ...(hasOpenInstall(now) && { [annotations.installed]: null }) };
  await kube.swap(serverClaims, claim, { annotations: used });
}
