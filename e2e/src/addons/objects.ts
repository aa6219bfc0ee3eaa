/** Manifests for bundles. */

export const configMap = (name: string, data: object = { colour: "red" }, metadata: object = {}): object => ({
  ...{ apiVersion: "v1", kind: "ConfigMap", metadata: { name, ...metadata }, data },
});

export function deployment(name: string, spec: object = {}): object {
  const labels = { app: name };
  const template = { metadata: { labels }, spec: { containers: [{ name: "main", image: "app:1" }] } };
  return {
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { name },
    spec: { selector: { matchLabels: labels }, template, ...spec },
  };
}

export function hookJob(name: string, events: string, annotations: object = {}): object {
  const template = { spec: { restartPolicy: "Never", containers: [{ name: "main", image: "app:1" }] } };
  const metadata = { name, annotations: { "helm.sh/hook": events, ...annotations } };
  return { apiVersion: "batch/v1", kind: "Job", metadata, spec: { template } };
}

export function crd(group: string, kind: string, plural: string, version = "v1"): object {
  const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } };
  return {
    ...{
      apiVersion: "apiextensions.k8s.io/v1",
      kind: "CustomResourceDefinition",
      metadata: { name: `${plural}.${group}` },
    },
    spec: {
      group,
      scope: "Namespaced",
      names: { kind, plural },
      versions: [{ name: version, served: true, storage: true, schema }],
    },
  };
}

/** Refuses each object whose `data.colour` is this one. */
export const celAgainst = (colour: string): string =>
  `// ${colour} is not allowed\n!has(object.data) || !has(object.data.colour) || object.data.colour != "${colour}"\n`;

/** An OpenAPI policy with a schema for each path. */
export function openApi(schemas: Record<string, object>): string {
  const paths = Object.entries(schemas).map(([path, schema]): [string, object] => {
    const inNamespace = [{ in: "path", name: "namespace", required: true, schema: { type: "string" } }];
    const requestBody = { required: true, content: { "application/json": { schema } } };
    return [path, { post: { parameters: inNamespace, requestBody, responses: { 200: { description: "OK" } } } }];
  });
  return JSON.stringify({ openapi: "3.0.0", info: { title: "Rules", version: "1" }, paths: Object.fromEntries(paths) });
}
