import { afterAll } from "@jest/globals";
import { PolicyEngine } from "../engine.ts";
import type { Manifest } from "../types.ts";

/** An engine that ends with the test file. The default time is generous, for a busy machine. */
export function testEngine(limits?: ConstructorParameters<typeof PolicyEngine>[0]): PolicyEngine {
  const engine = new PolicyEngine({ timeoutMs: 60_000, ...limits });
  afterAll(() => engine.stop());
  return engine;
}

export function manifest(apiVersion: string, kind: string, key: string, fields: object = {}): Manifest {
  const [name = "", namespace] = key.split("/").reverse();
  return { apiVersion, kind, metadata: { name, ...(namespace && { namespace }) }, ...fields };
}

export const deployment = (key: string, spec: object): Manifest => manifest("apps/v1", "Deployment", key, { spec });

/** An OpenAPI document, as JSON, with one schema for each path. */
export function openApi(schemas: Record<string, object>, rest: object = {}): string {
  const paths = Object.entries(schemas).map(([path, schema]) => [path, { post: operation(schema) }] as const);
  return JSON.stringify({ openapi: "3.0.0", paths: Object.fromEntries(paths), ...rest });
}

export const operation = (schema: object): object => ({ requestBody: { content: { "application/json": { schema } } } });
