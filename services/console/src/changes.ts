import { Code, ConnectError } from "@connectrpc/connect";
import { actionNames, serverClaims } from "@ingot/api";
import { ApiError, messageOf } from "@ingot/kube";
import { type Change, changeServer, serverAtStake } from "@ingot/operations";
import type { ChangeServersRequest, ReleaseClaimRequest, SeenServer } from "@ingot/proto/console";
import type { Person } from "./access/person.ts";

const serversAtOnce = 100;

function changeFor({ change }: ChangeServersRequest, { overrideCode, wipeCode }: SeenServer): Change {
  switch (change.case) {
    case "accept":
      return { kind: "accept" };
    case "cordon":
      return { kind: "cordon", cordoned: change.value };
    case "label":
      return {
        kind: "label",
        labels: { ...Object.fromEntries(change.value.remove.map((key) => [key, null])), ...change.value.set },
      };
    case "wipe":
      return { kind: "wipe", wipeCode };
    case "action": {
      const action = actionNames.find((name) => name === change.value);
      if (action) return { kind: "power", action, overrideCode };
      throw new ConnectError(`The action must be one of ${actionNames.join(", ")}.`, Code.InvalidArgument);
    }
    case undefined:
      throw new ConnectError("Name a change: accept, cordon, label, action or wipe.", Code.InvalidArgument);
  }
}

function explain(error: unknown): string {
  const isForbidden = error instanceof ApiError && error.code === 403;
  return `${messageOf(error)}${isForbidden ? ". Ask an administrator for a role that allows it." : ""}`;
}

/** Gives the servers that were not changed, and why. */
export async function changeServers(
  { kube }: Person,
  request: ChangeServersRequest,
): Promise<{ name: string; message: string }[]> {
  if (request.servers.length > serversAtOnce || request.servers.some(({ uid }) => !uid)) {
    throw new ConnectError(`Name up to ${serversAtOnce} servers in one call, each with its UID.`, Code.InvalidArgument);
  }
  const changes = request.servers.map((seen) => ({ seen, change: changeFor(request, seen) }));
  const failures = await Promise.all(
    changes.map(({ seen, change }) =>
      changeServer(kube, seen, change).then(
        () => [],
        (error: unknown) => [{ name: seen.name, message: explain(error) }],
      ),
    ),
  );
  return failures.flat();
}

export async function releaseClaim(
  { kube }: Person,
  { namespace, name, uid, server }: ReleaseClaimRequest,
): Promise<void> {
  if (!namespace) throw new ConnectError("Name the claim's namespace.", Code.InvalidArgument);
  const claim = await kube.get(serverClaims, { namespace, name });
  if (!claim) return;
  if (claim.metadata.uid !== uid || (serverAtStake(claim) ?? "") !== server) {
    throw new ConnectError("The claim has changed since you looked, so it was kept. Look at it again.", Code.Aborted);
  }
  await kube.delete(serverClaims, claim);
}
