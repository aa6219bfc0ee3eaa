import type { IncomingMessage } from "node:http";
import { request } from "node:https";
import { text } from "node:stream/consumers";
import type { Credentials } from "./credentials.ts";
import { eventually } from "./eventually.ts";

/** Sends one request as the administrator and returns the body. An object is sent as a server-side apply. */
export type Api = (path: string, applied?: object) => Promise<string>;

interface Crd {
  metadata: { name: string };
  spec: { group: string; names: { plural: string }; versions: { name: string; served: boolean; storage: boolean }[] };
}

export function apiClient(url: string, { ca, token }: Credentials): Api {
  return async (path, applied) => {
    const method = applied ? "PATCH" : "GET";
    const headers = { authorization: `Bearer ${token}`, "content-type": "application/apply-patch+yaml" };
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      const outgoing = request(url + path, { method, headers, ca, agent: false, timeout: 60_000 }, resolve);
      outgoing.on("timeout", () => outgoing.destroy(new Error(`${method} ${path} got no answer in 60 s`)));
      outgoing.on("error", reject).end(applied && JSON.stringify(applied));
    });
    const body = await text(response);
    const status = response.statusCode ?? 0;
    if (status >= 300) throw new Error(`${method} ${path} answered ${status}: ${body.trim()}`);
    return body;
  };
}

/** Creates or updates a CustomResourceDefinition, and waits until each of its versions is served and discoverable. */
export async function applyCrd(api: Api, crd: object): Promise<void> {
  const { metadata, spec } = crd as Crd;
  const path = `/apis/apiextensions.k8s.io/v1/customresourcedefinitions/${encodeURIComponent(metadata.name)}`;
  await api(`${path}?fieldManager=ingot&force=true&fieldValidation=Strict`, crd);

  for (const { name: version, storage } of spec.versions.filter(({ served }) => served)) {
    await eventually(async () => {
      const { resources } = JSON.parse(await api(`/apis/${spec.group}/${version}`)) as {
        resources: { name: string }[];
      };
      if (!resources.some(({ name }) => name === spec.names.plural)) {
        throw new Error(`${metadata.name} is not served. Its status says why.`);
      }
      // Listing another version needs the conversion webhook, which may start later.
      if (storage) await api(`/apis/${spec.group}/${version}/${spec.names.plural}?limit=1`);
    });
  }
}
