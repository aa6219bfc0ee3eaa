import type { KubeObject } from "@ingot/api";

export interface Selection {
  /** All namespaces if absent. */
  namespace?: string;
  labelSelector?: string;
  fieldSelector?: string;
}

type Test = (object: KubeObject) => boolean;

/** Says whether the API server would list an object under this selection. */
export function matcher({ namespace, labelSelector = "", fieldSelector = "" }: Selection): Test {
  const terms = (selector: string, comma: RegExp): string[] => selector.split(comma).filter((term) => term.trim());
  const tests = [
    ...terms(labelSelector, /,(?![^(]*\))/).map(labelTest),
    ...terms(fieldSelector, /(?<!\\),/).map(fieldTest),
  ];
  return (object) =>
    (!namespace || (object.metadata.namespace ?? namespace) === namespace) && tests.every((test) => test(object));
}

function labelTest(term: string): Test {
  const parts = /^(!?)\s*([\w./-]+)(?:\s*(==?|!=)\s*([\w.-]*)|\s+(in|notin)\s*\((.*)\))?$/.exec(term.trim());
  if (!parts) throw new Error(`Cannot read the label selector "${term}". Use =, !=, in, notin, KEY or !KEY.`);
  const [, not, key = "", comparison, single, membership, several] = parts;
  const values = (single ?? several)?.split(",").map((value) => value.trim());
  const negated = not === "!" || comparison === "!=" || membership === "notin";
  return ({ metadata: { labels = {} } }) => {
    const found = Object.hasOwn(labels, key) && (values?.includes(labels[key] ?? "") ?? true);
    return found !== negated;
  };
}

function fieldTest(term: string): Test {
  const parts = /^([\w.]+)(==?|!=)(.*)$/.exec(term.trim());
  if (!parts) throw new Error(`Cannot read the field selector "${term}". Use FIELD=VALUE or FIELD!=VALUE.`);
  const [, path = "", comparison, escaped = ""] = parts;
  const wanted = escaped.replace(/\\(.)/g, "$1");
  return (object) => {
    const value = path
      .split(".")
      .reduce<unknown>((parent, key) => (parent as Record<string, unknown> | undefined)?.[key], object);
    return (String((value as string | number | boolean | undefined) ?? "") === wanted) !== (comparison === "!=");
  };
}
