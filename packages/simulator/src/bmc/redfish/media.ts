import { fault, link, paths, type Answer, type Change, type Json, type Tree, type Wiring } from "./tree.ts";

export interface VirtualMedia {
  /** Puts an image in the CD drive, as another tool would. */
  hold(url: string | undefined): void;
  /** What the System or the Manager says of it. */
  linkFrom(owner: "system" | "manager"): Json;
  tree(): Tree;
}

/** A floppy drive, and behind it the CD drive. */
export function virtualMedia({ chassis, quirks }: Wiring): VirtualMedia {
  let image: string | undefined;
  const hold = (url: string | undefined): void => chassis.setMedia((image = url));
  const base = (): string => `${quirks.mediaUnder === "system" ? paths.system : paths.manager}/VirtualMedia`;

  function insert({ Image: url, ...extras }: Json, wanted: string[]): Change | Answer {
    const missing = wanted.find((name) => !(name in extras));
    if (typeof url !== "string" || missing) return fault(400, "ActionParameterMissing", missing ?? "Image");
    if (Object.keys(extras).length > wanted.length) return fault(400, "ActionParameterUnknown");
    if (image !== undefined) return fault(409, "ResourceInUse", image);
    return {
      name: "media insert",
      run() {
        if (quirks.ignoreInserts > 0) quirks.ignoreInserts--;
        else hold(url);
      },
    };
  }

  const eject = (): Change | Answer =>
    image === undefined ? fault(400, "NoOperation") : { name: "media eject", run: () => hold(undefined) };

  return {
    hold,
    linkFrom: (owner) => (quirks.mediaUnder === owner ? { VirtualMedia: link(base()) } : {}),
    tree() {
      if (quirks.mediaUnder === "nowhere") return {};
      const [floppy, cd] = [`${base()}/Floppy`, `${base()}/CD`];
      const body = { Id: "CD", MediaTypes: ["CD", "DVD"], Image: image ?? null, Inserted: image !== undefined };
      const slots: Tree = {
        [base()]: { members: [floppy, cd], isForbidden: !quirks.mediaLicensed },
        [floppy]: { body: { Id: "Floppy", MediaTypes: ["Floppy", "USBStick"], Image: null, Inserted: false } },
      };
      if (quirks.mediaBy === "patch") {
        return { ...slots, [cd]: { body, PATCH: (change) => (change.Image === null ? eject() : insert(change, [])) } };
      }
      // Only the action that applies is shown.
      const action = `VirtualMedia.${image === undefined ? "Insert" : "Eject"}Media`;
      const wanted = quirks.mediaBy === "actionWithProtocol" ? ["TransferProtocolType"] : [];
      return {
        ...slots,
        [cd]: { body: { ...body, Actions: { [`#${action}`]: { target: `${cd}/Actions/${action}` } } } },
        [`${cd}/Actions/VirtualMedia.InsertMedia`]: { POST: (parameters) => insert(parameters, wanted) },
        [`${cd}/Actions/VirtualMedia.EjectMedia`]: { POST: eject },
      };
    },
  };
}
