import { once } from "node:events";
import { createServer } from "node:http";
import { environments } from "@ingot/api";
import type { Client } from "@ingot/kube";

export interface EnvironmentFiles {
  kernel: Buffer;
  initrd: Buffer;
  args: string[];
}

/** Creates an Environment, and serves its files at `host` for every boot-service pod to fetch. */
export async function serveEnvironment(
  kube: Client,
  host: string,
  name: string,
  { kernel, initrd, args }: EnvironmentFiles,
): Promise<AsyncDisposable> {
  const server = createServer(({ url }, response) => response.end(url === "/kernel" ? kernel : initrd));
  await once(server.listen(0, host), "listening");
  const { port } = server.address() as { port: number };
  await kube.create(environments, {
    metadata: { name },
    spec: { kernel: { url: `http://${host}:${port}/kernel`, args }, initrd: { url: `http://${host}:${port}/initrd` } },
  });
  return {
    async [Symbol.asyncDispose]() {
      server.closeAllConnections();
      await server[Symbol.asyncDispose]();
    },
  };
}
