import { type DhcpMessage, DhcpOption } from "@ingot/dhcp";
import type { Architecture } from "@ingot/lifecycle";
import { type Answer, answerBoot, bootOf, refusal } from "../answer/answer.ts";
import { type BootQuery, parseBootQuery } from "../answer/query.ts";
import { reportAnswer } from "../answer/report.ts";
import type { AssetStore } from "../assets/store.ts";
import type { Context } from "../context.ts";
import { machineSettings } from "../grub/bootstrap.ts";
import type { Route } from "../http/route.ts";
import { imageOf, sendImage } from "../media/image.ts";
import { limitApart } from "../rate-limit.ts";
import { serversByMac } from "./by-mac.ts";

// The signed GRUB has no HTTP, so it could not go on from a shim that came by HTTP boot. Such firmware can start a
// disc image, though. It is offered one with shim, GRUB and all that they boot, under a URL that names the machine.

const noUuid = "-";

/** It must fit the 127 characters of DHCP's header, and end in .iso for firmware that goes by the name. */
export function discPath({ chaddr, options }: DhcpMessage, architecture: Architecture): string {
  const bytes = Buffer.from(options.get(DhcpOption.clientUuid)?.subarray(1) ?? []);
  const isUuid = bytes.length === 16;
  if (isUuid) {
    // UEFI sends the bytes as SMBIOS stores them.
    bytes.subarray(0, 4).swap32();
    bytes.subarray(4, 8).swap16();
  }
  const uuid = isUuid ? bytes.toString("hex").replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-") : noUuid;
  return `/shim/${uuid}/${chaddr.replaceAll(":", "-")}/${architecture}.iso`;
}

const needsUuid =
  "This machine's firmware sends no UUID in DHCP, and a MAC alone earns no token for a server that has a holder. " +
  "Boot it by PXE, or from virtual media.";

/** Other loaders read the UUID themselves. Here it comes from DHCP, and without it a Server would pass for a stranger. */
function answerDisc(context: Context, store: AssetStore, query: BootQuery): Answer {
  const answer = answerBoot(context, store, query);
  const isStranger = answer.target === "agent" && answer.server === undefined;
  const [listed, ...others] = isStranger ? serversByMac(context.fleet, query) : [];
  if (!listed) return answer;
  if (others.length > 0) {
    return refusal(409, "ambiguous", `${others.length + 1} Servers list this MAC. Delete the one that is a duplicate.`);
  }
  const server = listed.metadata.name;
  const boot = bootOf(context, context.fleet.machine(server));
  // With a stranger's token, the agent of a server that has a holder would only be ordered to reboot.
  if (boot.kind === "agent" && !boot.allocation) return { ...answer, server };
  if (boot.kind === "disk") return { target: "disk", method: boot.method, detail: boot.method, server };
  return { ...refusal(404, "no-uuid", needsUuid), server };
}

/** Serves /shim/UUID/MAC/ARCHITECTURE.iso. Whoever gets no disc goes on to its next boot device. */
export function discRoute(context: Context, store: AssetStore): Route {
  const allows = limitApart(context.gate, { perKey: 10, total: 1000 });
  return async ({ request, response, segments: [uuid = "", mac = "", file = ""], refuse }) => {
    const [, arch] = /^(amd64|arm64)\.iso$/.exec(file) ?? [];
    const query = arch && parseBootQuery(new URLSearchParams({ uuid: uuid === noUuid ? "" : uuid, mac, arch }));
    if (typeof query !== "object") {
      refuse(400, "malformed", query ?? "Ask for /shim/UUID/MAC/amd64.iso or arm64.iso.");
      return;
    }
    if (!allows(query.mac, `${request.socket.remoteAddress ?? ""} ${query.uuid} ${query.mac}`)) {
      response.setHeader("retry-after", 1);
      refuse(429, "rate-limited", "Too many requests. Try again in a second.");
      return;
    }

    const answer = answerDisc(context, store, query);
    const target = { architecture: query.architecture, settings: machineSettings(query) };
    const image = "kernel" in answer ? await imageOf(context, store, answer.kernel, target) : answer;
    if ("target" in image) {
      if (image.target === "refused") refuse(image.status, image.reason, image.detail);
      else response.writeHead(404, { "content-length": 0, "cache-control": "no-store" }).end();
      // Firmware starts with HEAD, and asks no further.
      reportAnswer(context, query.mac, { ...image, server: answer.server });
      return;
    }
    await sendImage(request, response, image, () => {
      context.tries.note(query.mac, "disc-sent");
      reportAnswer(context, query.mac, { ...answer, detail: `${answer.detail} (as a disc, by HTTP boot)` });
    });
  };
}
