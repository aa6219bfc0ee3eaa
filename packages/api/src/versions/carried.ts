import { isEmpty, isRecord, recordOf, withFields, type Json } from "./json.ts";

/** Where an object in an older version holds the fields that the version lacks. Cluster API's tools know the name. */
export const carriedAnnotation = "cluster.x-k8s.io/conversion-data";
/** The top-level field that holds them instead, if they are too large for an annotation. */
export const carriedField = "conversionData";

/** Half of what Kubernetes allows for all of an object's annotations, so that a writer can still add its own. */
const annotationBudget = 128 * 1024;
/** Sidero wrote a whole object to the same annotation and never read it back, so its copies may be of any age. */
const format = { ingot: 1 };

const annotationsOf = (object: Json): Json => recordOf(recordOf(object.metadata).annotations);

function withAnnotation(object: Json, text: string | undefined): Json {
  if (annotationsOf(object)[carriedAnnotation] === text) return object;
  const annotations = withFields(annotationsOf(object), { [carriedAnnotation]: text });
  const metadata = withFields(object.metadata, { annotations: isEmpty(annotations) ? undefined : annotations });
  return { ...object, metadata };
}

/** What the object carries. Nothing, if that is not in Ingot's format. */
export function carriedBy(object: Json): Json {
  const text = object[carriedField] ?? annotationsOf(object)[carriedAnnotation];
  try {
    const data: unknown = JSON.parse(typeof text === "string" ? text : "null");
    return isRecord(data) && data.ingot === format.ingot ? withFields(data, { ingot: undefined }) : {};
  } catch {
    return {};
  }
}

/** A copy of the object that carries these fields, and no others. */
export function carrying(object: Json, fields: Json): Json {
  const bare = withAnnotation(withFields(object, { [carriedField]: undefined }), undefined);
  if (isEmpty(fields)) return bare;
  const text = JSON.stringify({ ...format, ...fields });
  const all = [...Object.entries(annotationsOf(bare)).flat(), carriedAnnotation, text];
  const fits = Buffer.byteLength(all.join("")) <= annotationBudget;
  return fits ? withAnnotation(bare, text) : { ...bare, [carriedField]: text };
}
