const architectures = ["amd64", "arm64"] as const;
export type Architecture = (typeof architectures)[number];

export const kernelName = "vmlinuz";
export const initrdName = "initramfs.xz";

/** The agent's name under /env. No Environment can take it. */
export function agentName(architecture: Architecture): string {
  return `agent-${architecture}`;
}

export function isAgentName(name: string): boolean {
  return architectures.some((architecture) => agentName(architecture) === name);
}
