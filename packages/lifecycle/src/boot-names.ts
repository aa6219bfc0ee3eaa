const architectures = ["amd64", "arm64"] as const;
export type Architecture = (typeof architectures)[number];

export const kernelName = "vmlinuz";
export const initrdName = "initramfs.xz";

/** Where boot-service serves an Image's file. With the checksum in it, no path ever means two files. */
export function imagePath(name: string, checksum: string): string {
  return `/image/${name}/${checksum.toLowerCase().replace(":", "-")}`;
}

/** The agent's name under /env. No Environment can take it. */
export function agentName(architecture: Architecture): string {
  return `agent-${architecture}`;
}

export function isAgentName(name: string): boolean {
  return architectures.some((architecture) => agentName(architecture) === name);
}
