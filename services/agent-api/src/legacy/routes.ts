import { Code, ConnectError, type ConnectRouter, type HandlerContext } from "@connectrpc/connect";
import { uuidKey } from "@ingot/lifecycle";
import { legacy } from "@ingot/proto/sidero";
import { RateLimiter } from "@ingot/service";
import type { Context } from "../context.ts";
import { checked } from "../requests.ts";
import { callsPerMachine } from "../session.ts";
import { updateBmc } from "./bmc.ts";
import { createServer } from "./register.ts";
import { heartbeat, markWiped, reconcileAddresses } from "./reports.ts";
import * as requests from "./requests.ts";

/** Anyone may call, under any UUID, and each call reads the API server. */
const callsInAll = { perSecond: 200, burst: 2000 };

/** As boot-service saw it. */
const callerOf = (call: HandlerContext): string => call.requestHeader.get("x-forwarded-for")?.slice(0, 45) ?? "";

/** Sidero's api.Agent. Each method checks that it is allowed at all, then the request, then acts. */
export function legacyRoutes(context: Context): (router: ConnectRouter) => void {
  const [perMachine, inAll] = [new RateLimiter(callsPerMachine), new RateLimiter(callsInAll)];

  function admit(call: HandlerContext, uuid: string): void {
    if (!context.flags.allowLegacyAgent) {
      const message =
        "Sidero's stock agent sends no credential, so it is refused. Boot Ingot's agent, or start agent-api with --allow-legacy-agent.";
      throw new ConnectError(message, Code.PermissionDenied);
    }
    if (!perMachine.allow(`${callerOf(call)} ${uuidKey(uuid)}`) || !inAll.allow("")) {
      throw new ConnectError("Too many calls. Slow down.", Code.ResourceExhausted);
    }
  }

  const reporting =
    <R extends { uuid: string }>(act: (request: R) => Promise<void>) =>
    async (request: R, call: HandlerContext): Promise<object> => {
      admit(call, request.uuid);
      await act(request);
      return {};
    };

  return (router) =>
    router.service(legacy.Agent, {
      createServer(request, call) {
        admit(call, request.hardware?.system?.uuid ?? "");
        return createServer(context, checked("request", requests.createServer, request), callerOf(call));
      },
      heartbeat: reporting(({ uuid }) => heartbeat(context, uuid)),
      markServerAsWiped: reporting(({ uuid }) => markWiped(context, uuid)),
      reconcileServerAddresses: reporting(({ uuid, address }: legacy.ReconcileServerAddressesRequest) =>
        reconcileAddresses(context, uuid, checked("address", requests.internalIps, address)),
      ),
      updateBMCInfo: reporting(({ uuid, bmcInfo }: legacy.UpdateBMCInfoRequest) =>
        updateBmc(context, uuid, checked("bmc_info", requests.bmcInfo, bmcInfo)),
      ),
    });
}
