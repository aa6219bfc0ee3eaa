import { Code, ConnectError } from "@connectrpc/connect";
import { moveLabel, type Server } from "@ingot/api";
import { writeRecords } from "@ingot/fleet";
import { sameJson, secretData, secrets } from "@ingot/kube";
import { running, type AttemptRef } from "@ingot/lifecycle";
import { Step } from "@ingot/proto";
import type { Context } from "./context.ts";
import { hardwareChanges } from "./inventory.ts";
import { withMachine, type Session } from "./session.ts";
import { refuseIfObserving, unlessRefused } from "./wipes.ts";

interface Login {
  address: string;
  port: number;
  user: string;
  password: string;
  firmwareVersion: string;
}

export const ipmiPort = 623;

function secretOf({ flags }: Context, { metadata }: Server): { namespace: string; name: string } {
  return { namespace: flags.bmcSecretNamespace, name: `${metadata.name.slice(0, 249)}-bmc` };
}

/** The fields of spec.bmc that point at what `storeLogin` writes. */
export function loginRefs(context: Context, server: Server): Partial<Server["spec"]["bmc"]> {
  const secret = secretOf(context, server);
  return {
    userFrom: { secretKeyRef: { ...secret, key: "user" } },
    passFrom: { secretKeyRef: { ...secret, key: "pass" } },
  };
}

export async function storeLogin(context: Context, server: Server, user: string, pass: string): Promise<void> {
  const { apiVersion, kind, metadata } = server;
  await context.kube.apply(secrets, {
    metadata: {
      ...secretOf(context, server),
      labels: moveLabel,
      ownerReferences: [{ apiVersion, kind, name: metadata.name, uid: metadata.uid, controller: true }],
    },
    data: secretData({ user, pass }),
  });
}

/** An agent may give a Server its first BMC, during a wipe. It may never redirect one that is set. */
export function setBmc(context: Context, session: Session, attempt: AttemptRef, login: Login): Promise<void> {
  const { kube, flags, timeline } = context;
  return withMachine(context, session, async (machine) => {
    refuseIfObserving(context);
    unlessRefused(running(machine, attempt));
    const { metadata, spec } = machine.server;
    const bmc = { endpoint: login.address, port: login.port || ipmiPort, ...loginRefs(context, machine.server) };
    if (!flags.autoBmcSetup || (spec.bmc && !sameJson(spec.bmc, bmc))) {
      throw new ConnectError("This Server's BMC is not the agent's to set.", Code.PermissionDenied);
    }

    await storeLogin(context, machine.server, login.user, login.password);
    if (spec.bmc) return;
    const firmware = { bmcVersion: login.firmwareVersion, ...spec.hardware?.firmware };
    const changes = firmware.bmcVersion ? hardwareChanges(context, machine.server, { ...spec.hardware, firmware }) : {};
    await writeRecords(kube, machine.server, {}, { ...changes, spec: { ...changes.spec, bmc } });
    timeline.publish({
      server: metadata.name,
      step: Step.BMC_CONFIGURED,
      detail: `${login.address}, port ${bmc.port}.`,
    });
  });
}
