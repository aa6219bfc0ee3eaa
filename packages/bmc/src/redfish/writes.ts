import { BmcError } from "../error.ts";
import type { Reply } from "./http.ts";
import { linkAt, stringAt } from "./json.ts";
import { isSuccess, messageIds, refusal } from "./refusal.ts";
import type { Resource, Visit } from "./visit.ts";

/** In times the time of one request. */
export const longPatience = 4;

const etagOf = ({ headers, body }: Resource): string | undefined => headers.etag ?? stringAt(body, "@odata.etag");

/** What to send as If-Match, each after a fresh read. No write depends on what was read, so "*" loses nothing. */
const preconditions: ((resource: Resource) => string | undefined)[] = [
  etagOf,
  etagOf,
  // Some BMCs hand out a weak ETag and then compare strongly.
  (resource) => etagOf(resource)?.replace(/^W\//, ""),
  ({ body }) => stringAt(body, "@odata.etag"),
  () => "*",
];

/** Gives the BMC's last answer, whatever it is. */
export async function patch(visit: Visit, resource: Resource, body: object, patience = 1): Promise<Reply> {
  const tried = new Set<string | undefined>();
  let reply = resource;
  for (const precondition of preconditions) {
    const etag = /^[ -~]{1,256}$/.exec(precondition(resource) ?? "")?.[0];
    if (tried.has(etag) || (etag === undefined && tried.size > 0)) continue;
    tried.add(etag);
    const headers: Record<string, string> = etag === undefined ? {} : { "If-Match": etag };
    reply = await visit.send({ method: "PATCH", link: resource.path, headers, body, patience });
    if (reply.status !== 412 && reply.status !== 428) break;
    resource = await visit.get(resource.path);
  }
  return reply;
}

const failedStates = ["Exception", "Killed", "Cancelled"];

/** Throws unless the write succeeded. If the BMC made a task of it, waits for that. `what` continues "refused to". */
export async function complete(visit: Visit, what: string, reply: Reply): Promise<void> {
  if (!isSuccess(reply)) throw refusal(visit.host, what, reply);
  const link = reply.headers.location ?? stringAt(reply.body, "TaskMonitor") ?? linkAt(reply.body);
  if (reply.status !== 202 || link === undefined) return;

  const isDone = await visit.until(longPatience, async () => {
    const task = await visit.send({ method: "GET", link });
    // A monitor may vanish as its task ends. Reading back then shows how it went.
    if (task.status === 404 || task.status === 410) return true;
    if (!isSuccess(task)) throw refusal(visit.host, what, task);
    // The link leads either to a monitor, which answers 202 meanwhile, or to the task itself.
    const state = stringAt(task.body, "TaskState") ?? (task.status === 202 ? "Running" : "Completed");
    if (failedStates.includes(state) || (state === "Completed" && stringAt(task.body, "TaskStatus") === "Critical")) {
      throw new BmcError(
        "CommandFailed",
        `The BMC at ${visit.host} set out to ${what}, and failed${messageIds(task.body)}. See the BMC's log.`,
      );
    }
    return state === "Completed" || undefined;
  });
  if (isDone) return;
  throw new BmcError("Busy", `The BMC at ${visit.host} does not finish its task to ${what}. Clear its job queue.`);
}
