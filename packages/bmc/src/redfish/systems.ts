import { decodeUuid, encodeUuid } from "@ingot/smbios";
import { BmcError } from "../error.ts";
import { at, linkAt, linksAt, stringAt } from "./json.ts";
import { rootPath } from "./session.ts";
import type { Resource, Visit } from "./visit.ts";

export const resetAction = "#ComputerSystem.Reset";

export function parseUuid(text: string | undefined): string | undefined {
  return /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/.exec(text?.toLowerCase() ?? "")?.[0];
}

export const uuidOf = ({ body }: Resource): string | undefined => parseUuid(stringAt(body, "UUID"));

const otherByteOrder = (uuid: string): string =>
  decodeUuid(encodeUuid(uuid, { major: 3, minor: 0 }), { major: 2, minor: 5 });

/** GPU baseboards and SmartNICs are Systems too, but are not what boots. */
function isHost({ body }: Resource): boolean {
  const isPart = ["DPU", "OS"].includes(stringAt(body, "SystemType") ?? "");
  return !isPart && at(body, "Actions", resetAction) !== undefined && at(body, "Boot") !== undefined;
}

/** Gives a function that reads the machine's System afresh, and remembers where it is. */
export function systemFinder(path: string | undefined, uuid: string | undefined): (visit: Visit) => Promise<Resource> {
  let last: { path: string; uuid: string | undefined } | undefined;
  return async (visit) => {
    if (path !== undefined) {
      const named = await visit.find(path);
      if (named) return named;
      throw notFound(visit, `has no System ${path}`, await systemLinks(visit));
    }
    const known = await visit.find(last?.path);
    // Another blade may have been put in that slot.
    if (known && uuidOf(known) === last?.uuid) return known;
    const system = await choose(visit, uuid);
    last = { path: system.path, uuid: uuidOf(system) };
    return system;
  };
}

async function systemLinks(visit: Visit): Promise<string[]> {
  return visit.members(linkAt((await visit.get(rootPath)).body, "Systems"));
}

async function choose(visit: Visit, uuid: string | undefined): Promise<Resource> {
  const links = await systemLinks(visit);
  const systems: Resource[] = [];
  // One that cannot be read might be the one, so it fails the choice.
  for (const link of links) systems.push(await visit.get(link));
  const [first] = systems;
  if (!first) throw new BmcError("SystemNotFound", `The BMC at ${visit.host} lists no System. Check the endpoint.`);
  if (systems.length === 1) return first;

  const spellings = uuid === undefined ? [] : [uuid, otherByteOrder(uuid)];
  const hosts = systems.filter(isHost);
  const matching = hosts.filter((host) => spellings.includes(uuidOf(host) ?? ""));
  const [host, rival] = matching.length > 0 ? matching : hosts;
  // The last node left in a shared chassis is the only host, and still somebody else's.
  const isAnother = uuid !== undefined && matching.length === 0 && host !== undefined && uuidOf(host) !== undefined;
  if (host && !rival && !isAnother) return host;
  const which =
    uuid === undefined ? "" : `, and ${matching.length > 0 ? "more than one" : "none"} has the UUID ${uuid}`;
  throw notFound(visit, `has several Systems${which}`, links);
}

function notFound(visit: Visit, fault: string, links: string[]): BmcError {
  const shown = links.slice(0, 8).map((link) => link.replaceAll(/[^!-~]/g, "?").slice(0, 80));
  const more = links.length > shown.length ? ` and ${links.length - shown.length} more` : "";
  return new BmcError(
    "SystemNotFound",
    `The BMC at ${visit.host} ${fault}. Make the endpoint a URL that ends in one of: ${shown.join(", ") || "(none)"}${more}.`,
  );
}

/** The BMCs of this System. One that names none has the only one that there is. */
export async function managersOf(visit: Visit, system: Resource): Promise<Resource[]> {
  const own = linksAt(system.body, "Links", "ManagedBy");
  if (own.length > 0) return visit.findAll(own);
  const all = await visit.members(linkAt((await visit.get(rootPath)).body, "Managers"));
  return all.length === 1 ? visit.findAll(all) : [];
}
