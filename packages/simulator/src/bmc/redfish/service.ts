import type { IncomingHttpHeaders } from "node:http";
import { append, type LoggedCommand } from "../firmware.ts";
import type { Accounts } from "./accounts.ts";
import type { RedfishQuirks } from "./quirks.ts";
import { fault, link, paths, type Answer, type Change, type Json, type Node, type Tree } from "./tree.ts";

export interface Call {
  method: string;
  url: URL;
  headers: IncomingHttpHeaders;
  body: Json;
}

interface Parts {
  quirks: RedfishQuirks;
  accounts: Accounts;
  commands: LoggedCommand[];
  resources: () => Tree;
}

/** The protocol around the resources: logins, pages, ETags and tasks. */
export function redfishService({ quirks, accounts, commands, resources }: Parts): (call: Call) => Answer {
  const tasks = new Map<string, { change: Change; looks: number }>();
  let version = 1;
  const strongEtag = (): string => `"${version}"`;

  function show(node: Node, url: URL, path: string): Answer {
    if (path === paths.system) append(commands, { name: "power status", via: "http", changes: false });
    const etag = quirks.etags === "weak" ? `W/${strongEtag()}` : strongEtag();
    const skip = Number(url.searchParams.get("$skip"));
    const end = skip + quirks.pageSize;
    const page = node.members && {
      Members: node.members.slice(skip, end).map(link),
      "Members@odata.count": node.members.length,
      ...(end < node.members.length && { "Members@odata.nextLink": `${path}?$skip=${end}` }),
    };
    return { status: 200, headers: { ETag: etag }, body: { ...link(path), ...node.body, ...page } };
  }

  function unmetPrecondition(etag: string | undefined): Answer | undefined {
    if (quirks.staleEtags > 0) {
      quirks.staleEtags--;
      version++;
    }
    if (etag === undefined) return quirks.etags === "optional" ? undefined : fault(428, "PreconditionRequired");
    return etag === (quirks.etags === "starOnly" ? "*" : strongEtag()) ? undefined : fault(412, "PreconditionFailed");
  }

  function carryOut(change: Change): Answer {
    append(commands, { name: change.name, via: "http", changes: true });
    version++;
    if (quirks.tasks === "none") {
      change.run();
      return { status: 204 };
    }
    const monitor = `${paths.tasks}/${version}`;
    tasks.set(monitor, { change, looks: 0 });
    // One that nobody looks at is carried out all the same.
    setTimeout(() => quirks.tasks === "succeed" && tasks.delete(monitor) && change.run(), 1000).unref();
    return { status: 202, headers: { Location: monitor }, body: { TaskState: "New" } };
  }

  function look(monitor: string): Answer {
    const task = tasks.get(monitor);
    if (!task) return fault(404, "ResourceMissingAtURI", monitor);
    if (++task.looks < 2 || quirks.tasks === "hang") return { status: 202, body: { TaskState: "Running" } };
    tasks.delete(monitor);
    if (quirks.tasks === "fail") {
      return { status: 200, body: { TaskState: "Exception", Messages: [{ MessageId: "Base.1.8.InternalError" }] } };
    }
    task.change.run();
    return { status: 204 };
  }

  return ({ method, url, headers, body }) => {
    const path = url.pathname.replace(/\/$/, "");
    if (method === "GET" && path === paths.root) {
      const Links = quirks.hasSessions ? { Sessions: link(paths.sessions) } : {};
      return { status: 200, body: { RedfishVersion: "1.15.0", Systems: link(paths.systems), Links } };
    }
    if (method === "POST" && path === paths.sessions && quirks.hasSessions) return accounts.logIn(body);
    if (!accounts.admits(headers)) return fault(401, "NoValidSession");
    if (method === "DELETE") return accounts.logOut(path);
    if (path.startsWith(paths.tasks)) return look(path);

    const node = resources()[path];
    if (!node) return fault(404, "ResourceMissingAtURI", path);
    if (node.isForbidden) return fault(403, "InsufficientPrivilege");
    if (method === "GET") return show(node, url, path);
    const unmet = method === "PATCH" ? unmetPrecondition(headers["if-match"]) : undefined;
    const outcome = unmet ?? (method === "POST" || method === "PATCH" ? node[method]?.(body) : undefined);
    if (!outcome) return fault(405, "OperationNotAllowed");
    return "run" in outcome ? carryOut(outcome) : outcome;
  };
}
