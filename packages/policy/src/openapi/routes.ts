import type { ValidateFunction } from "ajv";
import type { Mapping } from "../mapping.ts";
import { isSubresource, PathTemplate } from "./path.ts";
import { Schemas } from "./schemas.ts";
import type { Source } from "./source.ts";

/** What a document asks of the objects at one path. */
export interface Route {
  line: number;
  path: PathTemplate;
  body: ValidateFunction | undefined;
  parameters: Map<string, ValidateFunction | undefined>;
}

const writes = ["put", "patch", "post"];
const shared = ["summary", "description", "servers", "parameters"];
const ofValue = ["schema", "example", "examples"];
const fields = {
  root: ["openapi", "info", "servers", "paths", "components", "security", "tags", "externalDocs"],
  path: [...shared, ...writes, "get", "delete", "options", "head", "trace"],
  operation: [
    ...[...shared, "requestBody", "responses", "operationId", "tags"],
    ...["externalDocs", "callbacks", "deprecated", "security"],
  ],
  parameter: [
    ...[...ofValue, "name", "in", "description", "required", "deprecated", "content"],
    ...["allowEmptyValue", "allowReserved", "style", "explode"],
  ],
  body: ["description", "content", "required"],
  media: [...ofValue, "encoding"],
};

/** The media type of a request body or a parameter, by preference the one that JSON would be sent as. */
function mediaOf(source: Source, holder: Mapping): Mapping {
  const content = source.partAt(holder, "content");
  const type = ["application/json", "application/*", "*/*", ...Object.keys(content)].find((each) => each in content);
  return source.partAt(content, type ?? "", fields.media);
}

function pathParametersOf(source: Source, holder: Mapping, path: PathTemplate): Mapping[] {
  const list = holder.parameters ?? [];
  if (!Array.isArray(list)) throw source.fault(holder, "parameters", "A list is needed here. Begin items with a dash.");
  return Object.keys(list).flatMap((index) => {
    const parameter = source.partAt(list, index, fields.parameter);
    if (["query", "header", "cookie"].includes(parameter.in as string)) return [];
    if (parameter.in === "path" && path.parameters.includes(parameter.name as string)) return [parameter];
    throw source.fault(
      parameter,
      "name",
      'A parameter is not in its path. Give "in: path" and a name in braces there.',
    );
  });
}

function routesAt(source: Source, schemas: Schemas, paths: Mapping, key: string): Route[] {
  const item = source.partAt(paths, key, fields.path);
  const methods = writes.filter((each) => each in item);
  if (methods.length === 0) return [];
  const [line, path] = [source.lineOf(paths, key), new PathTemplate(key)];
  const parametersOf = (holder: Mapping): [string, ValidateFunction | undefined][] =>
    pathParametersOf(source, holder, path).map((each) => [
      String(each.name),
      schemas.validatorOf("content" in each ? mediaOf(source, each) : each),
    ]);

  const common = parametersOf(item);
  const routes: Route[] = [];
  for (const method of methods) {
    const operation = source.partAt(item, method, fields.operation);
    const body = schemas.validatorOf(mediaOf(source, source.partAt(operation, "requestBody", fields.body)));
    const own = parametersOf(operation);
    // An operation's parameter replaces the path's of the same name.
    const parameters = new Map([...common, ...own]);
    if (body || own.some(([, validate]) => validate)) routes.push({ line, path, body, parameters });
    // Parameters are often declared as a matter of form, so only a body's schema hides the later methods.
    if (body) break;
  }
  if (routes.length === 0 && common.some(([, validate]) => validate)) {
    routes.push({ line, path, body: undefined, parameters: new Map(common) });
  }

  if (path.reachable || routes.length === 0) return routes;
  if (isSubresource(key)) return [];
  throw source.fault(
    paths,
    key,
    "No object can match this path, so its schema would check nothing. Write it like " +
      "/apis/GROUP/VERSION/namespaces/{namespace}/PLURAL, or with /api/v1 for the core group.",
  );
}

export function routesOf(source: Source): Route[] {
  source.checkFields(source.root, fields.root);
  const schemas = new Schemas(source);
  const paths = source.partAt(source.root, "paths");
  const keys = Object.keys(paths).filter((key) => !key.startsWith("x-"));
  const routes = keys.flatMap((key) => routesAt(source, schemas, paths, key));
  if (routes.length > 0) return routes;
  throw source.fault(
    source.root,
    "paths",
    "No path of the document can check an object. Give one such as /apis/GROUP/VERSION/namespaces/{namespace}/PLURAL " +
      "a put, patch or post with a schema.",
  );
}
