/** What boot-service seals for a machine that must be attested, and agent-api opens for it once it is. */
export interface SealedBoot {
  server: string;
  allocation: string;
  boot: { kernel: string; initrd: string; kernelSha512: string; initrdSha512: string; commandLine: string };
}
