import type { Download } from "../records.ts";

/** What a loader leaves the machine to. "exit" returns to the firmware, and "disk" starts a disk without it. */
export type Handover = { kind: "exit" | "disk" | "reboot" } | { kind: "halt"; why: string } | KernelHandover;

export interface KernelHandover {
  kind: "kernel";
  commandLine: string;
  kernel: Download;
  initrds: Download[];
}

/** Unwinds every script, since commands such as `boot` and `reboot` do not return. */
export class Leaving extends Error {
  readonly handover: Handover;

  constructor(handover: Handover) {
    super(handover.kind);
    this.handover = handover;
  }
}
