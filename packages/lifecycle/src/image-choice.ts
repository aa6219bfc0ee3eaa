import type { Image, ImageChoice, Server, ServerClass } from "@ingot/api";
import type { Claimant } from "./allocation.ts";
import { isSelected } from "./kept-disks.ts";

/** The Image that a claim gets on this server, or undefined for an Environment. The nearer word wins. */
export function imageNameFor({ spec }: Claimant, server: Server, serverClass?: ServerClass): string | undefined {
  const environments = ["environmentRef" in spec ? spec.environmentRef : undefined, server.spec.environmentRef];
  return spec.imageRef?.name ?? (environments.some((ref) => ref?.name) ? undefined : serverClass?.spec.imageRef?.name);
}

export function imageChoiceFor(claim: Claimant, image: Image, server: Server, serverClass?: ServerClass): ImageChoice {
  const { checksum, format } = image.spec;
  const rootDevice = claim.spec.rootDevice ?? server.spec.rootDevice ?? serverClass?.spec.rootDevice;
  return { image: image.metadata.name, checksum: checksum.toLowerCase(), format, ...(rootDevice && { rootDevice }) };
}

/** Why no machine could be given the Image of this name. Undefined if one could. */
export function imageFault(name: string, image: Image | undefined): string | undefined {
  if (!image) return `There is no Image ${name}. "kubectl get images.ingot.dev" lists them.`;
  const isJudged = image.status?.observedGeneration === image.metadata.generation;
  const ready = isJudged ? image.status?.conditions?.find(({ type }) => type === "Ready") : undefined;
  if (ready?.status === "True") return undefined;
  return `Image ${name} is not ready. ${ready?.message ?? "boot-service has yet to fetch it."}`;
}

/** Why the server's inventory rules the hints out. The agent's own look at the disks settles the rest. */
export function whyNoRootDisk({ metadata, spec }: Server, { rootDevice }: ImageChoice): string | undefined {
  const disks = spec.hardware?.storage?.devices ?? [];
  if (!rootDevice || disks.some((disk) => isSelected(disk, rootDevice))) return undefined;
  const hints = JSON.stringify(rootDevice);
  return `rootDevice ${hints} matches no disk of Server ${metadata.name}. Correct it by spec.hardware.storage.devices.`;
}
