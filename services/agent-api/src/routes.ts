import type { ConnectRouter, HandlerContext } from "@connectrpc/connect";
import type { AttemptRef } from "@ingot/lifecycle";
import { AgentService } from "@ingot/proto";
import { attest, openBoot } from "./attestation/attest.ts";
import { showingDenials } from "./attestation/denied.ts";
import { getChallenge } from "./attestation/proofs.ts";
import { setBmc } from "./bmc.ts";
import { getConfigDrive } from "./config-drive.ts";
import type { Context } from "./context.ts";
import { beginInstall, confirmPresence, installHeartbeat, reportInstall } from "./installs.ts";
import { refreshInventory, reportAddresses } from "./inventory.ts";
import { getNodeIdentity, join } from "./join.ts";
import { reportLinks } from "./links.ts";
import type { OrderStreams } from "./orders.ts";
import { register } from "./register.ts";
import * as requests from "./requests.ts";
import { Gate, type Session } from "./session.ts";
import { beginWipe, heartbeat, reportWipe } from "./wipes.ts";

const { checked } = requests;

/** Each method checks the token, then the request, then acts. */
export function routes(context: Context, streams: OrderStreams): (router: ConnectRouter) => void {
  const gate = new Gate(context);
  const attemptOf = (request: { attempt?: object }): AttemptRef =>
    checked("attempt", requests.attempt, request.attempt);
  const inventoryOf = (request: { inventory?: object }): requests.Inventory =>
    checked("inventory", requests.inventory, request.inventory);
  const empty = (): object => ({});
  const deniable =
    <R, A>(handler: (context: Context, session: Session, request: R) => Promise<A>) =>
    (request: R, call: HandlerContext): Promise<A> => {
      const session = gate.session(call);
      return showingDenials(context, session, () => handler(context, session, request));
    };

  return (router) =>
    router.service(AgentService, {
      register: (request, call) => register(context, gate.boot(call), inventoryOf(request)),
      refreshInventory: (request, call) =>
        refreshInventory(context, gate.session(call), inventoryOf(request)).then(empty),
      reportAddresses: ({ interfaces }, call) =>
        reportAddresses(
          context,
          gate.session(call),
          checked("interfaces", requests.interfaceAddresses, interfaces),
        ).then(empty),
      reportLinks: (request, call) =>
        reportLinks(context, gate.session(call), checked("request", requests.linkReport, request)).then(empty),
      watchOrders: ({ agentId }, call) => streams.watch(gate.session(call), agentId, call.signal),
      beginWipe: (request, call) =>
        beginWipe(
          context,
          gate.session(call),
          attemptOf(request),
          request.followsPlan ? checked("disks", requests.inventory.shape.disks, request.disks) : undefined,
        ),
      heartbeat: (request, call) =>
        heartbeat(
          context,
          gate.session(call),
          attemptOf(request),
          checked("disks", requests.progress, request.disks),
        ).then(empty),
      reportWipe: (request, call) =>
        reportWipe(
          context,
          gate.session(call),
          attemptOf(request),
          checked("disks", requests.diskResults, request.disks),
        ),
      setBmc: (request, call) =>
        setBmc(context, gate.session(call), attemptOf(request), checked("request", requests.bmc, request)).then(empty),
      confirmPresence: (request, call) =>
        confirmPresence(context, gate.session(call), checked("request", requests.presence, request)).then(empty),
      beginInstall: (request, call) =>
        beginInstall(
          context,
          gate.session(call),
          attemptOf(request),
          checked("disks", requests.inventory.shape.disks, request.disks),
        ),
      getConfigDrive: (request, call) =>
        getConfigDrive(
          context,
          gate.session(call),
          attemptOf(request),
          checked("request", requests.driveRequest, request),
        ),
      installHeartbeat: (request, call) =>
        installHeartbeat(
          context,
          gate.session(call),
          attemptOf(request),
          checked("request", requests.installProgress, request),
        ).then(empty),
      reportInstall: (request, call) =>
        reportInstall(
          context,
          gate.session(call),
          attemptOf(request),
          checked("outcome", requests.installOutcome, request.outcome),
        ).then(empty),
      getChallenge: deniable(getChallenge),
      attest: deniable(attest),
      openBoot: ({ sealed }, call) => openBoot(context, gate.session(call), sealed),
      getNodeIdentity: deniable(getNodeIdentity),
      join: deniable(join),
    });
}
