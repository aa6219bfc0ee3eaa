import type { Server } from "@ingot/api";
import { mediaContent, mediaHandle, type MediaTicket, parseTicket, redeemTicket, usesVirtualMedia } from "@ingot/fleet";
import { netmask } from "@ingot/lifecycle";
import { type Answer, answerServer, bootOf, isStale } from "../answer/answer.ts";
import type { BootQuery } from "../answer/query.ts";
import { reportAnswer } from "../answer/report.ts";
import type { AssetStore } from "../assets/store.ts";
import type { Context } from "../context.ts";
import type { GrubSettings } from "../grub/kernel-config.ts";
import type { Route } from "../http/route.ts";
import { imageOf, sendImage } from "./image.ts";

/** What this replica remembers of a Server that boots from virtual media. */
interface Drive {
  name: string;
  /** The last ticket that was served, and the tag of its bytes. */
  served?: { proof: string; tag: string };
  /** The last refusal on the timeline. A BMC asks again and again. */
  reported?: string;
}

const noSuchImage = "There is no such image, or it is out of date. Ingot inserts a new one when it starts the machine.";

/** Serves /media/TICKET.iso: the one boot answer for a Server, as a disc. */
export function mediaRoute(context: Context, store: AssetStore): Route {
  const drives = new Map<string, Drive>();
  context.fleet.servers.onChange((now, before) => {
    const kept = now && usesVirtualMedia(now) ? mediaHandle(now) : undefined;
    if (before && usesVirtualMedia(before) && mediaHandle(before) !== kept) drives.delete(mediaHandle(before));
    if (now && kept && !drives.has(kept)) drives.set(kept, { name: now.metadata.name });
  });

  return async ({ request, response, segments: [fileName = ""], refuse }) => {
    const ticket = parseTicket(fileName);
    const drive = ticket && drives.get(ticket.handle);
    const grant = ticket && drive && redeem(context, store, ticket, drive.name);
    if (!ticket || !drive || !grant) {
      // A cache that is behind may not know of the hand-out yet.
      if (isStale(context)) refuse(503, "stale", "boot-service is cut off from Kubernetes. Try again.");
      else refuse(404, "stale-image", noSuchImage);
      return;
    }

    const { server, query, answer } = grant;
    const target = { architecture: query.architecture, settings: settingsOf(server, query) };
    const image = "kernel" in answer ? await imageOf(context, store, answer.kernel, target) : answer;
    if ("target" in image) {
      const { detail } = image;
      if (image.target === "refused") refuse(image.status, image.reason, detail);
      else refuse(404, "stale-image", noSuchImage);
      if (drive.reported !== ticket.proof + detail) reportAnswer(context, query.mac, { ...image, server: drive.name });
      drive.reported = ticket.proof + detail;
    } else if (drive.served?.proof === ticket.proof && drive.served.tag !== image.tag) {
      // Something that the ticket cannot cover has changed, such as a Subnet's router.
      refuse(404, "stale-image", noSuchImage);
    } else {
      drive.served = { proof: ticket.proof, tag: image.tag };
      const booting = { ...answer, server: drive.name, detail: `${answer.detail}, from virtual media` };
      await sendImage(request, response, image, () => reportAnswer(context, query.mac, booting));
    }
  };
}

/** Undefined unless the ticket is for what the Server is due to boot now. */
function redeem(
  context: Context,
  store: AssetStore,
  ticket: MediaTicket,
  name: string,
): { server: Server; query: BootQuery; answer: Answer } | undefined {
  const { fleet, environments, keys } = context;
  const machine = fleet.machine(name);
  const boot = machine && bootOf(context, machine);
  if (!machine || (boot?.kind !== "agent" && boot?.kind !== "environment")) return undefined;

  const { server } = machine;
  const content = mediaContent(server, boot, boot.kind === "environment" ? environments.get(boot.name) : undefined);
  const keysThen = redeemTicket(keys.current(), ticket, content, Date.now());
  if (!keysThen) return undefined;
  // No firmware says what it is, and the agent is built for amd64 alone.
  const query: BootQuery = { ...content.variables, architecture: "amd64" };
  return { server, query, answer: answerServer(context, store, query, server, { ...keysThen, at: ticket.issuedAt }) };
}

/** What iPXE would have learnt from DHCP, as far as the Server says it. */
function settingsOf({ spec }: Server, { mac }: BootQuery): GrubSettings {
  const { address = "", router = "", dns: [dns = ""] = [] } = spec.boot ?? {};
  const [ip = "", prefix] = address.split("/");
  const ipv4 = ip.includes(".") && { ip, netmask: netmask(Number(prefix)), gateway: router, dns };
  return { mac, buildarch: "x86_64", ...ipv4 };
}
