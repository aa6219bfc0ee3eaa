import { once } from "node:events";
import { createServer } from "node:http";
import { reservePort } from "@ingot/local-cluster";

/** Where a distribution publishes its files. */
export interface Origin extends AsyncDisposable {
  /** Gives the file's URL. */
  publish(file: Uint8Array): string;
  /** The URL of each request so far. */
  readonly requests: string[];
}

export async function startOrigin(host = "127.0.0.1"): Promise<Origin> {
  const port = await reservePort();
  const files = new Map<string, Uint8Array>();
  const requests: string[] = [];
  const server = createServer((request, response) => {
    const url = `http://${host}:${port}${request.url ?? ""}`;
    requests.push(url);
    const file = files.get(url);
    response.writeHead(file ? 200 : 404, { "content-length": file?.length ?? 0 }).end(file);
  });
  await once(server.listen(port, host), "listening");
  return {
    requests,
    publish(file) {
      const url = `http://${host}:${port}/file-${files.size}`;
      files.set(url, file);
      return url;
    },
    async [Symbol.asyncDispose]() {
      server.closeAllConnections();
      await server[Symbol.asyncDispose]();
    },
  };
}
