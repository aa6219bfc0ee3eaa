import { enableEtcdAuth, EtcdClient, type StoreSettings } from "@ingot/datastore";
import { findProgram, reservePort } from "@ingot/local-cluster";
import { startStoreServer, type StoreServer } from "./store-server.ts";

async function answers({ endpoints, tls }: StoreSettings): Promise<void> {
  using etcd = new EtcdClient(endpoints, tls?.ca, tls?.client);
  await etcd.call(({ kv }) => kv.range({ key: Buffer.from("ready") }));
}

/** etcd 3.4 cannot report progress on request, and without reports a list of a quiet resource times out. */
export const progressFlag = "--experimental-watch-progress-notify-interval=1s";

export async function startEtcd({ host = "127.0.0.1", auth = true } = {}): Promise<StoreServer> {
  const peer = `http://127.0.0.1:${await reservePort()}`;
  const server = await startStoreServer(host, {
    driver: "etcd",
    probe: answers,
    prepare: async ({ port }) => [
      ...[
        await findProgram("etcd"),
        "--data-dir=data",
        "--unsafe-no-fsync",
        "--enable-grpc-gateway=false",
        progressFlag,
      ],
      ...[`--listen-client-urls=https://${host}:${port}`, `--advertise-client-urls=https://${host}:${port}`],
      ...[`--listen-peer-urls=${peer}`, `--initial-advertise-peer-urls=${peer}`, `--initial-cluster=default=${peer}`],
      ...["--client-cert-auth", "--trusted-ca-file=ca.crt", "--cert-file=server.crt", "--key-file=server.key"],
      ...["--heartbeat-interval=20", "--election-timeout=200"],
    ],
  });
  if (auth) await enableEtcdAuth(server.settings);
  return server;
}
