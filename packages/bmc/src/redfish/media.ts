import { BmcError } from "../error.ts";
import type { Reply } from "./http.ts";
import { allowedOf, at, linkAt, listAt, stringAt } from "./json.ts";
import { isDeclined, lacks, mentions } from "./refusal.ts";
import { managersOf } from "./systems.ts";
import type { Resource, Visit } from "./visit.ts";
import { complete, longPatience, patch } from "./writes.ts";

const maxUrlLength = 2048;

const actionOf = ({ body }: Resource, name: "InsertMedia" | "EjectMedia"): string | undefined =>
  stringAt(body, "Actions", `#VirtualMedia.${name}`, "target");
const isInserted = ({ body }: Resource): boolean => at(body, "Inserted") === true;

// An image's URL may hold a token, so no error quotes it.
export function checkImageUrl(url: string): void {
  if (url.length <= maxUrlLength && /^https?:\/\/[!-~]+$/.test(url) && URL.canParse(url)) return;
  throw new BmcError("InvalidSettings", `An image needs an http or https URL of at most ${maxUrlLength} characters.`);
}

/** The virtual CD drives, the one to use first. The choice does not depend on what they hold. */
async function drivesOf(visit: Visit, system: Resource): Promise<[Resource, ...Resource[]]> {
  async function drivesUnder({ body }: Resource): Promise<Resource[]> {
    const slots = await visit.findAll(await visit.members(linkAt(body, "VirtualMedia")));
    // A drive may offer only the action that applies at the moment.
    const rank = (drive: Resource): number =>
      (actionOf(drive, "InsertMedia") ?? actionOf(drive, "EjectMedia")) ? 0 : 1;
    return slots
      .filter((slot) => allowedOf(["CD", "DVD"], listAt(slot.body, "MediaTypes")).length > 0)
      .toSorted((a, b) => rank(a) - rank(b));
  }
  const drives = await drivesUnder(system);
  for (const manager of drives.length > 0 ? [] : await managersOf(visit, system)) {
    drives.push(...(await drivesUnder(manager)));
  }
  const [first, ...others] = drives;
  if (first) return [first, ...others];
  throw lacks(visit.host, "virtual CD drive", "Enable or license virtual media on it, or boot from the network.");
}

export async function ejectMedia(visit: Visit, system: Resource, prefix = ""): Promise<void> {
  const [drive] = await drivesOf(visit, system);
  if ((stringAt(drive.body, "Image") ?? "").startsWith(prefix)) await empty(visit, drive);
}

export async function insertMedia(visit: Visit, system: Resource, url: string): Promise<void> {
  const [first, ...others] = await drivesOf(visit, system);
  // The machine may be reading from it.
  if (isInserted(first) && at(first.body, "Image") === url) return;
  // Firmware boots whichever drive it likes.
  for (const other of others) await empty(visit, other);
  const drive = await empty(visit, first);
  await complete(visit, "insert the image", await insert(visit, drive, url));

  const holdsIt = (now: Resource): boolean => {
    // BMCs rewrite or hide the URL that they show, but keep the file's name.
    const shown = stringAt(now.body, "Image");
    return isInserted(now) && (shown === undefined || fileName(shown) === fileName(url));
  };
  await settle(visit, drive, holdsIt, "does not hold it. Check that the BMC's network reaches the image's server");
}

const fileName = (url: string): string | undefined => url.split("?")[0]?.split("/").at(-1);

/** BMCs refuse optional parameters that they do not know, so one is added only when the BMC asks for it. */
async function insert(visit: Visit, drive: Resource, Image: string): Promise<Reply> {
  const link = actionOf(drive, "InsertMedia");
  if (link === undefined) return change(visit, drive, Image);
  const TransferProtocolType = Image.startsWith("https:") ? "HTTPS" : "HTTP";
  const optional = Object.entries({
    TransferProtocolType,
    TransferMethod: "Stream",
    Inserted: true,
    WriteProtected: true,
  });
  const body: Record<string, unknown> = { Image };
  for (;;) {
    const reply = await visit.send({ method: "POST", link, body, patience: longPatience });
    const asked = optional.filter(([name]) => !(name in body) && mentions(reply, new RegExp(`\\b${name}\\b`)));
    if (reply.status !== 400 || asked.length === 0) return reply;
    Object.assign(body, Object.fromEntries(asked));
  }
}

/** For drives that are older than the actions. In some of those, `Inserted` cannot be written. */
async function change(visit: Visit, drive: Resource, Image: string | null): Promise<Reply> {
  const reply = await patch(visit, drive, { Image, Inserted: Image !== null }, longPatience);
  return isDeclined(reply) ? patch(visit, drive, { Image }, longPatience) : reply;
}

/** Gives the drive as it is afterwards. */
async function empty(visit: Visit, drive: Resource): Promise<Resource> {
  if (!isInserted(drive) && stringAt(drive.body, "Image") === undefined) return drive;
  const link = actionOf(drive, "EjectMedia");
  const reply = await (link ? visit.send({ method: "POST", link, body: {} }) : change(visit, drive, null));
  // A drive may only remember its last image, and then has nothing to eject.
  if (isInserted(drive)) await complete(visit, "eject the image", reply);
  return settle(visit, drive, (now) => !isInserted(now), "keeps the old image. Eject it in the BMC's own console");
}

async function settle(
  visit: Visit,
  drive: Resource,
  holds: (now: Resource) => boolean,
  fault: string,
): Promise<Resource> {
  const settled = await visit.until(1, async () => {
    const now = await visit.get(drive.path);
    return holds(now) ? now : undefined;
  });
  if (settled) return settled;
  throw new BmcError("CommandFailed", `The BMC at ${visit.host} agreed to change the image, but its drive ${fault}.`);
}
