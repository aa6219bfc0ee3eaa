/** What a drive's firmware has to work with: one disk, or one namespace. */
export interface Medium {
  readonly sectorSize: number;
  /** Read at each command, since a test may change it. */
  readonly secureErase: SecureErase;
  /** Whether an erase is being held up. */
  readonly isStalled: boolean;
  /** Destroys the data, unless the drive lies. `command` is noted either way. */
  erase(command: string, leaves: "zeros" | "noise"): Promise<void>;
}

/** How a drive takes a secure erase. One that is lying says yes and does nothing. Only SATA can be frozen. */
export type SecureErase = "supported" | "unsupported" | "frozen" | "lying" | "failing";
