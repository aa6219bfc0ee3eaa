import { jsonSchemaOf, type JsonSchema } from "../crds.ts";
import { definitions, type Definition } from "../definitions.ts";
import { carriedBy, carrying } from "./carried.ts";
import { isEmpty, isRecord, recordOf, withFields, type Json } from "./json.ts";
import type { OlderVersion } from "./older-version.ts";

/** The fields of a version. Lists and maps are leaves: their items are the same in every version. */
type Shape = Map<string, Shape | undefined>;

function shapeOf({ properties = {} }: JsonSchema): Shape {
  return new Map(
    Object.entries(properties).map(([name, field]) => [
      name,
      typeof field === "object" && field.properties ? shapeOf(field) : undefined,
    ]),
  );
}

const shapes = new Map<OlderVersion, Shape>();

function shapeFor(definition: Definition, older: OlderVersion): Shape {
  const shape = shapes.get(older) ?? shapeOf(jsonSchemaOf(definition, older));
  shapes.set(older, shape);
  return shape;
}

/** Parts the fields that a shape has from those that it lacks. */
function split(value: Json, shape: Shape): { shown: Json; rest: Json } {
  const shown: [string, unknown][] = [];
  const rest: [string, unknown][] = [];
  for (const [name, field] of Object.entries(value)) {
    const inner = shape.get(name);
    if (inner && isRecord(field)) {
      const parts = split(field, inner);
      shown.push([name, parts.shown]);
      if (!isEmpty(parts.rest)) rest.push([name, parts.rest]);
    } else (shape.has(name) ? shown : rest).push([name, field]);
  }
  return { shown: Object.fromEntries(shown), rest: Object.fromEntries(rest) };
}

/** Undoes `split`. What was inside an object that has since been removed goes with it. */
function join(shown: Json, rest: Json, shape: Shape): Json {
  const restored = Object.entries(rest).flatMap(([name, field]): [string, unknown][] => {
    if (!shape.has(name)) return [[name, field]];
    const [inner, parent] = [shape.get(name), shown[name]];
    return inner && isRecord(parent) ? [[name, join(parent, recordOf(field), inner)]] : [];
  });
  return { ...shown, ...Object.fromEntries(restored) };
}

const bodyOf = ({ spec, status }: Json): Json => withFields({}, { spec, status });

function down(object: Json, definition: Definition, older: OlderVersion): Json {
  const body = bodyOf(object);
  const { shown, rest } = split(older.down?.(body) ?? body, shapeFor(definition, older));
  return carrying({ ...object, ...shown }, rest);
}

function up(object: Json, definition: Definition, older: OlderVersion): Json {
  const carried = bodyOf(carriedBy(object));
  const both = join(bodyOf(object), carried, shapeFor(definition, older));
  return { ...carrying(object, {}), ...(older.up?.(both, carried) ?? both) };
}

/** `older` is undefined for the stored version. */
function versionOf(kind: unknown, apiVersion: unknown): { definition: Definition; older: OlderVersion | undefined } {
  for (const definition of definitions.filter((each) => each.kind.kind === kind)) {
    const { group, version } = definition.kind;
    if (apiVersion === `${group}/${version}`) return { definition, older: undefined };
    const { older } = definition;
    if (older && apiVersion === `${group}/${older.name}`) return { definition, older };
  }
  throw new Error(`Ingot has no ${String(kind)} in ${String(apiVersion)}. Install the CRDs of the running release.`);
}

/** The object in another version of its kind. The argument is left as it is. */
export function convert(object: object, apiVersion: string): Json {
  const source = recordOf(object);
  const from = versionOf(source.kind, source.apiVersion);
  const to = versionOf(source.kind, apiVersion);
  if (from.older === to.older) return source;
  const stored = from.older ? up(source, from.definition, from.older) : source;
  return { ...(to.older ? down(stored, to.definition, to.older) : stored), apiVersion };
}

/**
 * An object that is being written through an older version, carrying what it should. A manifest may have nothing of
 * the newer fields, or a stale copy, so an update takes them from the object that it replaces. A new object keeps its
 * own spec, which the API server does not check; this throws if that breaks the stored version's schema.
 */
export function withNewerFields(object: object, replaced: object | undefined): Json {
  const written = recordOf(object);
  if (replaced) return carrying(written, carriedBy(recordOf(replaced)));

  const { definition, older } = versionOf(written.kind, written.apiVersion);
  const created = carrying(written, withFields({}, { spec: carriedBy(written).spec }));
  const faultsOf = (each: Json): string[] => {
    const { error } = definition.spec.safeParse((older ? up(each, definition, older) : each).spec);
    return (error?.issues ?? []).map(({ path }) => ["spec", ...path].join("."));
  };
  // The API server itself names the faults of the older version's own fields.
  const own = new Set(faultsOf(carrying(written, {})));
  const [fault] = faultsOf(created).filter((path) => !own.has(path));
  if (fault) throw new Error(`It holds an invalid ${fault}. Remove it, or write ${definition.kind.version}.`);
  return created;
}
