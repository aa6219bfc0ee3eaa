import type { Manifest } from "../types.ts";

type Role = "root" | "group" | "version" | "namespaces" | "namespace" | "plural" | "name";

/** A path parameter's value for an object, and the part of the object that it was taken from. */
export interface Argument {
  parameter: string;
  role: Role;
  value: string;
}

interface Segment {
  parameters: string[];
  pattern: RegExp;
}

/** Every form of URL at which an object is written. */
const shapes = [["version"] as const, ["group", "version"] as const].flatMap((api) =>
  [["namespaces", "namespace"] as const, []].flatMap((scope) =>
    [[], ["name"] as const].map((end): Role[] => ["root", ...api, ...scope, "plural", ...end]),
  ),
);

const parameter = /\{([^{}]+)\}/;

function segmentOf(text: string): Segment {
  const parts = text.split(parameter);
  const pattern = parts.map((part, index) => (index % 2 ? "(.+)" : RegExp.escape(part))).join("");
  return { parameters: parts.filter((_, index) => index % 2), pattern: new RegExp(`^${pattern}$`, "s") };
}

const subresource =
  /\/(?:status|scale|approval|attach|binding|ephemeralcontainers|eviction|exec|finalize|log|portforward|resize|token|proxy(?:\/\{[^{}/]+\})?)\/?$/;

/** No manifest is written at such a path, but a document that is taken from a cluster has many. */
export const isSubresource = (path: string): boolean =>
  subresource.test(path) && new PathTemplate(path.replace(subresource, "")).reachable;

/** A key of `paths`. */
export class PathTemplate {
  readonly #segments: Segment[];
  readonly #shapes: Role[][];

  constructor(path: string) {
    const texts = path.replace(/^\/|\/$/g, "").split("/");
    this.#segments = texts.map(segmentOf);
    const fits = (role: Role, index: number, shape: Role[]): boolean => {
      const text = texts[index] ?? "";
      if (parameter.test(text)) return true;
      if (role === "root") return text === (shape.includes("group") ? "apis" : "api");
      if (role === "namespaces") return text === role;
      return role === "name" ? text !== "" : (role === "version" ? /^v\d/ : /^[a-z\d.-]+$/).test(text);
    };
    this.#shapes = shapes.filter((shape) => shape.length === texts.length && shape.every(fits));
  }

  /** Whether any object could be written there. */
  get reachable(): boolean {
    return this.#shapes.length > 0;
  }

  get parameters(): string[] {
    return this.#segments.flatMap(({ parameters }) => parameters);
  }

  /** Undefined if the path is not one of this object's. */
  match({ apiVersion, metadata: { name, namespace } }: Manifest, plurals: string[]): Argument[] | undefined {
    const [version = "", group] = apiVersion.split("/").reverse();
    const values: Record<Role, string[]> = {
      ...{ root: [group ? "apis" : "api"], group: [group ?? ""], version: [version] },
      ...{ namespaces: ["namespaces"], namespace: [namespace ?? "default"], plural: plurals, name: [name] },
    };
    for (const shape of this.#shapes) {
      if (shape.includes("group") !== Boolean(group)) continue;
      // The API server ignores a namespace on a cluster-scoped kind, so one must not lead past a path that names the kind.
      const anyKind = this.#segments[shape.indexOf("plural")]?.parameters.length;
      if (namespace && anyKind && !shape.includes("namespace")) continue;
      const found = shape.map((role, index) => this.#argumentsOf(index, role, values[role]));
      if (found.every((each) => each !== undefined)) return found.flat();
    }
    return undefined;
  }

  #argumentsOf(index: number, role: Role, candidates: string[]): Argument[] | undefined {
    const segment = this.#segments[index];
    const match = candidates.map((candidate) => segment?.pattern.exec(candidate)).find(Boolean);
    return match?.slice(1).map((value, at) => ({ parameter: segment?.parameters[at] ?? "", role, value }));
  }
}
