import type { Guest } from "./guest.ts";
import { ignitionConfig, ignitionLabel, isIgnition } from "./ignition.ts";
import { noCloudFiles, noCloudLabel } from "./nocloud.ts";

export interface ConfigDrive {
  label: string;
  /** By path. */
  files: Record<string, Uint8Array>;
}

/** The volume on which an unmodified image finds its config. Ignition's OpenStack images look for one. */
export function configDrive(guest: Guest): ConfigDrive {
  if (!isIgnition(guest.userData)) return { label: noCloudLabel, files: noCloudFiles(guest) };
  const metaData = { uuid: guest.instanceId, name: guest.hostname, hostname: guest.hostname };
  const files = {
    "openstack/latest/user_data": ignitionConfig(guest),
    "openstack/latest/meta_data.json": Buffer.from(JSON.stringify(metaData)),
  };
  return { label: ignitionLabel, files };
}
