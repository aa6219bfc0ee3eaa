import { lineFinder } from "../lines.ts";
import { documentsOf } from "../manifests/documents.ts";
import { type Compiler, emptyPolicy, type Finding, PolicyFault } from "../outcome.ts";
import type { Manifest } from "../types.ts";
import { complaintsOf } from "./complaints.ts";
import { pluralFinder } from "./plurals.ts";
import { type Route, routesOf } from "./routes.ts";
import { Source } from "./source.ts";

function* complaintsAt(route: Route, object: Manifest, plurals: string[], confidential: boolean): Generator<string> {
  const found = route.path.match(object, plurals);
  if (!found) return;
  for (const { parameter, role, value } of found) {
    const validate = route.parameters.get(parameter);
    const field = role === "name" || role === "namespace" ? `metadata.${role}` : `The ${role}`;
    if (validate) yield* complaintsOf(validate, value, field, confidential);
  }
  if (route.body) yield* complaintsOf(route.body, object, "The object", confidential);
}

/** Sveltos's examples keep Lua under the name lua_policy.yaml, and a complaint about its YAML would mislead. */
function refuseLua(text: string): void {
  const start = text.search(/^[ \t]*function[ \t]+evaluate\b/m);
  if (start < 0 || /\bopenapi["']?[ \t]*:/.test(text)) return;
  throw new PolicyFault(
    lineFinder(text)(start),
    "This looks like Lua, not OpenAPI. Give the script as a Lua policy: for ingot policy check, rename the file to .lua.",
  );
}

export const compileOpenApi: Compiler = (text, confidential) => {
  refuseLua(text);
  const routes = [...documentsOf(text, "openapi")].flatMap((document) => routesOf(new Source(document)));
  if (routes.length === 0) throw emptyPolicy();

  return {
    *check(subject): Generator<Finding> {
      const pluralsOf = pluralFinder(subject);
      for (const [index, object] of subject.objects.entries()) {
        const plurals = pluralsOf(object);
        // Policies often give one schema to both the collection's path and the object's.
        const said = new Set<string>();
        for (const route of routes) {
          for (const message of complaintsAt(route, object, plurals, confidential)) {
            if (!said.has(message)) yield { rule: String(route.line), object: index, message };
            said.add(message);
          }
        }
      }
    },
  };
};
