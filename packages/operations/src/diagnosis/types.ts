/** `waiting` is for a person's decision; `stuck` is a fault. */
export type Standing = "fine" | "working" | "waiting" | "stuck";

/** The steps of a machine's life, and what they stand on. */
export type Stage =
  | "Network boot"
  | "Discovery"
  | "Acceptance"
  | "Power"
  | "Attestation"
  | "Wipe"
  | "Allocation"
  | "Download"
  | "Config"
  | "Install"
  | "Join"
  | "In use"
  | "Release";

/** All of its text is Ingot's own, so no machine can put words into a remedy. */
export interface Glance {
  standing: Standing;
  step: Stage;
  /** A stable word for programs. */
  reason: string;
  cause: string;
  /** Empty if there is nothing to do. */
  remedy: string;
}

/** It may quote a machine, so treat it as untrusted text. */
export interface Evidence {
  source: string;
  text: string;
  /** RFC 3339. */
  time?: string | undefined;
}

export interface Diagnosis extends Glance {
  evidence: Evidence[];
}
