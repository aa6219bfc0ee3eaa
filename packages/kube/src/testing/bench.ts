import { afterAll, afterEach, beforeAll, beforeEach } from "@jest/globals";
import { startKubernetes, type LocalKubernetes } from "@ingot/local-cluster";
import { connect, type Client, type ClientOptions } from "../client.ts";
import { namespaces } from "../kinds.ts";
import { startFaultProxy, type FaultProxy } from "./fault-proxy.ts";

interface Bench {
  cluster: LocalKubernetes;
  /** Talks straight to the API server, as another service would. */
  other: Client;
  /** New for each test, as are `client`, `namespace` and `logs`. */
  proxy: FaultProxy;
  /** Talks through the proxy. */
  client: Client;
  namespace: string;
  logs: string[];
  /** One more client of the proxy, closed after the test. */
  connect(options?: Partial<ClientOptions>): Promise<Client>;
}

/** Gives the calling test file a cluster. */
export function useBench(): Bench {
  const clients: Client[] = [];
  let tests = 0;
  const record = (fields: object, message: string): number => bench.logs.push(`${message} ${JSON.stringify(fields)}`);
  const log = { debug: record, info: record, warn: record, error: record };
  const bench = {
    async connect(options) {
      const client = await connect({ name: "ingot-test", kubeconfig: bench.proxy.kubeconfig, log, ...options });
      clients.push(client);
      return client;
    },
  } as Bench;

  beforeAll(async () => {
    bench.cluster = await startKubernetes();
    bench.other = await connect({ name: "other", kubeconfig: bench.cluster.kubeconfig, timeoutMs: 60_000 });
  });
  beforeEach(async () => {
    bench.logs = [];
    bench.namespace = `test-${++tests}`;
    await bench.other.create(namespaces, { metadata: { name: bench.namespace } });
    bench.proxy = await startFaultProxy(bench.cluster.kubeconfig);
    bench.client = await bench.connect({ timeoutMs: 60_000 });
  });
  afterEach(async () => {
    await Promise.all(clients.splice(0).map((client) => client.close()));
    await bench.proxy[Symbol.asyncDispose]();
  });
  afterAll(async () => {
    await bench.other.close();
    await bench.cluster[Symbol.asyncDispose]();
  });
  return bench;
}
