import type { z } from "zod";
import type { Json } from "./json.ts";

/**
 * A version that Sidero served before the stored one. A field that its schemas lack is carried through it unaided,
 * so `down` and `up` are only for fields that moved. Both take and give `{spec, status}`, and change no argument.
 */
export interface OlderVersion {
  name: string;
  spec: z.ZodType;
  status: z.ZodType;
  /** Whether it prints the stored version's columns, as far as it has their fields. */
  columns: boolean;
  /** Adds the older fields. */
  down?: (stored: Json) => Json;
  /** Gets the older fields beside the carried ones. Lays any edit of the former over the latter, and removes them. */
  up?: (both: Json, carried: Json) => Json;
}
