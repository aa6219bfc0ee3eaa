/** A Kubernetes object as someone wrote it. */
export interface Manifest {
  apiVersion: string;
  kind: string;
  metadata: {
    name: string;
    namespace?: string;
    labels?: Record<string, string>;
    annotations?: Record<string, string>;
  };
  [field: string]: unknown;
}

export type Language = "lua" | "openapi" | "cel";

/** One file, or one value of a ConfigMap or Secret. */
export interface Policy {
  language: Language;
  text: string;
  /** It came from a Secret, so no message may quote it. */
  confidential?: boolean;
}

export interface Violation {
  /** An index into the objects that were checked. Absent if it is about the bundle as a whole. */
  object?: number;
  message: string;
}

/** Why a policy gives no answer. */
export interface Fault {
  line?: number;
  message: string;
  /** A limit was reached or the sandbox died, so another try may give an answer. */
  transient?: boolean;
}

/** The objects pass only if there is no violation and no fault. */
export interface Verdict {
  violations: Violation[];
  fault?: Fault;
}

/** A sandbox remembers the last one by identity, so make a new one instead of changing it. */
export interface Subject {
  objects: readonly Manifest[];
  /** By "GROUP/Kind", where the cluster has said. The core group is empty. */
  plurals?: Readonly<Record<string, string>>;
}
