import { Code, ConnectError } from "@connectrpc/connect";
import { writeRecords } from "@ingot/fleet";
import { sameJson } from "@ingot/kube";
import { endBmcSetup, maySetStockBmc } from "@ingot/lifecycle";
import { Step } from "@ingot/proto";
import { ipmiPort, loginRefs, storeLogin } from "../bmc.ts";
import type { Context } from "../context.ts";
import { invalid } from "../requests.ts";
import { refuseIfObserving } from "../wipes.ts";
import { withMachineOf } from "./machine.ts";
import type { BmcInfo } from "./requests.ts";

/** The stock agent sends the address in one call and the login in a second. Neither may change what is set. */
export function updateBmc(context: Context, uuid: string, { ip, port, user, pass }: BmcInfo): Promise<void> {
  return withMachineOf(context, uuid, async (machine) => {
    refuseIfObserving(context);
    const { server } = machine;
    const old = server.spec.bmc;
    if (!maySetStockBmc(machine, new Date())) {
      const message =
        "The stock agent may set a BMC only during a wipe that came with setup_bmc, and for a minute after. Set spec.bmc yourself.";
      throw new ConnectError(message, Code.PermissionDenied);
    }
    const endpoint = ip ?? old?.endpoint;
    if (!endpoint) throw invalid("bmc_info.ip is missing, and the Server has no BMC address yet.");

    // The second call has no port, which is no reason to forget the one from the first.
    const address = { endpoint, port: port || (old?.port ?? ipmiPort) };
    const whole = { ...address, ...loginRefs(context, server) };
    if (old && !sameJson(old, address) && !sameJson(old, whole)) {
      throw new ConnectError("This Server's BMC is not the agent's to set.", Code.PermissionDenied);
    }
    if (user === undefined || pass === undefined) {
      if (!old) await writeRecords(context.kube, server, {}, { spec: { bmc: address } });
      return;
    }

    await storeLogin(context, server, user, pass);
    await writeRecords(context.kube, server, endBmcSetup(machine), { spec: { bmc: whole } });
    const detail = `${endpoint}, port ${address.port}.`;
    context.timeline.publish({ server: server.metadata.name, step: Step.BMC_CONFIGURED, detail });
  });
}
