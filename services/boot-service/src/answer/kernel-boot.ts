export interface KernelBoot {
  /** The agent or the Environment whose files these are, as /env and `findKernelFile` know it. */
  name: string;
  hasInitrd: boolean;
  /** It may still have variables that iPXE fills in. */
  commandLine: string;
}
