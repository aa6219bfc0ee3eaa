import type { DescMessage, MessageInitShape } from "@bufbuild/protobuf";
import { timeOf } from "@ingot/events";
import { type Diagnosis, type Glance, stepKey, stepName } from "@ingot/operations";
import type { MachineEvent } from "@ingot/proto";
import { type DiagnosisSchema, Standing, type TimelineStepSchema } from "@ingot/proto/console";

/** A message as a plain object. */
export type Plain<D extends DescMessage> = Exclude<MessageInitShape<D>, { $typeName: string }>;

const standings = { fine: Standing.FINE, working: Standing.WORKING, waiting: Standing.WAITING, stuck: Standing.STUCK };

export function glanceOf({ standing, step, reason, cause }: Glance): Plain<typeof DiagnosisSchema> {
  return { standing: standings[standing], step, reason, cause };
}

export function diagnosisOf(diagnosis: Diagnosis): Plain<typeof DiagnosisSchema> {
  return { ...glanceOf(diagnosis), remedy: diagnosis.remedy, evidence: diagnosis.evidence };
}

export function stepOf(event: MachineEvent): Plain<typeof TimelineStepSchema> {
  const { source, detail, warning } = event;
  return {
    time: new Date(timeOf(event)).toISOString(),
    key: stepKey(event),
    name: stepName(event),
    source,
    detail,
    warning,
  };
}

/** Cached objects are replaced and never changed, so what is made of one holds for as long as it does. */
export function perObject<T extends object, R>(make: (object: T) => R): (object: T) => R {
  const made = new WeakMap<T, R>();
  return (object) => {
    if (!made.has(object)) made.set(object, make(object));
    return made.get(object) as R;
  };
}
