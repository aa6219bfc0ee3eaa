import type { Server } from "@ingot/api";
import { isSelected, planDisks, type SeenDisk } from "./kept-disks.ts";
import { recordsOf, type Attempt } from "./records.ts";
import type { WipePlan } from "./wipe-plan-record.ts";
import { wipePolicyOf } from "./wipe-policy.ts";

/** The agent that asks to wipe. Only Ingot's present one follows a plan. */
export type WipeOffer = { defaultMethod: WipePlan["method"] } & (
  { agent: "current"; disks: SeenDisk[] } | { agent: "older" | "stock" }
);

/** Why a wipe must not begin. Trying again would not change that. */
export interface Obstacle {
  /** What has to change. */
  refused: "policy" | "agent";
  summary: string;
}

const agents = {
  older: ["this agent is older than wipe policies and", "Give boot-service the current agent"],
  stock: ["Sidero's stock agent", "Boot Ingot's agent"],
} as const;

/** A class's entries may be meant for other members. One of the Server's own may be a typo for its data disk. */
export function strayEntry(server: Server, disks: SeenDisk[]): Obstacle | undefined {
  const keep = server.spec.wipePolicy?.keep ?? [];
  const index = keep.findIndex((selector) => !disks.some((disk) => isSelected(disk, selector)));
  if (index < 0) return undefined;
  const summary =
    `spec.wipePolicy.keep[${index}], ${JSON.stringify(keep[index])}, matches no disk. ` +
    "Correct it by spec.hardware.storage.devices, or remove it";
  return { refused: "policy", summary };
}

/** What the policy asks for that takes a plan, if anything. */
function planNeededTo(server: Server, { method, keep, usb }: WipePlan): string | undefined {
  if (method === "secure") return "erase securely";
  if (keep.length > 0) return "keep disks";
  // These agents have always wiped USB disks, and go on doing so unless that is known to be unwanted.
  const isUnwanted = !usb && (server.spec.wipePolicy?.usb === false || recordsOf(server).kept !== undefined);
  return isUnwanted ? "leave USB disks alone, and wipePolicy.usb is not true" : undefined;
}

export function planWipe(server: Server, offer: WipeOffer): WipePlan | Obstacle {
  const { method = offer.defaultMethod, keep, usb } = wipePolicyOf(server);
  const plan = { method, keep, usb };
  if (offer.agent === "current") {
    return strayEntry(server, offer.disks) ?? { ...plan, disks: planDisks(offer.disks, plan) };
  }
  const need = planNeededTo(server, plan);
  if (need === undefined) return plan;
  const [who, remedy] = agents[offer.agent];
  return { refused: "agent", summary: `${who} cannot ${need}. ${remedy}, or change the wipe policy` };
}

export const isObstacle = (planned: WipePlan | Obstacle): planned is Obstacle => "refused" in planned;

/** Whether the policy has changed so that the attempt under way is writing what it must not. */
export function mustStop(server: Server, attempt: Attempt | undefined): boolean {
  if (!attempt || attempt.failure) return false;
  const { keep: keptThen = [], usb: usbThen = false, disks: planned } = attempt.plan ?? {};
  const { keep, usb } = wipePolicyOf(server);
  if (JSON.stringify(keep) === JSON.stringify(keptThen) && (usb || !usbThen)) return false;

  const devices = server.spec.hardware?.storage?.devices ?? [];
  const before = devices.map(({ deviceName }) => planned?.find((disk) => disk.deviceName === deviceName));
  const disks = devices.map((device, index) => ({ ...device, usb: before[index]?.usb }));
  const isWritten = (index: number): boolean => !planned || before[index]?.fate === "Wiped";
  return (
    strayEntry(server, disks) !== undefined ||
    planDisks(disks, { keep, usb }).some(({ fate }, index) => fate !== "Wiped" && isWritten(index))
  );
}

/** How many attempts at the standing order a change of policy has stopped, or is stopping. */
export function stopsOf(server: Server): number {
  const { attempt } = recordsOf(server);
  return (attempt?.stops ?? 0) + (mustStop(server, attempt) ? 1 : 0);
}
