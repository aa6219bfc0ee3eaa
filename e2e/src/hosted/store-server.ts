import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type Content, type DataStore, dataStores } from "@ingot/api";
import { openStore, type Store, type StoreSettings } from "@ingot/datastore";
import { type Client, secretData, secrets } from "@ingot/kube";
import { reservePort, restartable, tempDir } from "@ingot/local-cluster";
import { createAuthority, Issuer } from "@ingot/pki/issue";

const dayMs = 86_400_000;

/** A real etcd, PostgreSQL or MariaDB that takes only TLS. */
export interface StoreServer extends AsyncDisposable {
  settings: StoreSettings & { tls: NonNullable<StoreSettings["tls"]> };
  /** An administrator's. */
  store: Store;
  /** Its files: ca.crt, and the .crt and .key of `server` and of `root`. */
  dir: string;
  kill(): Promise<void>;
  start(): Promise<void>;
}

interface Site {
  dir: string;
  host: string;
  port: number;
}

interface Recipe {
  driver: StoreSettings["driver"];
  login?: StoreSettings["login"];
  /** Sets up its files, and gives its command line. */
  prepare: (site: Site) => Promise<string[]>;
  env?: NodeJS.ProcessEnv;
  /** Is repeated until the server is ready. */
  probe?: (settings: StoreSettings) => Promise<void>;
}

export async function startStoreServer(
  host: string,
  { driver, login, prepare, env, probe }: Recipe,
): Promise<StoreServer> {
  await using undo = new AsyncDisposableStack();
  const [dir, port] = [undo.use(tempDir()).path, await reservePort()];
  const ca = createAuthority(driver);
  const issuer = new Issuer(ca);
  const own = issuer.issue({ commonName: "server", hosts: [host], isClient: true, lifetimeMs: dayMs });
  const root = issuer.issue({ commonName: "root", isClient: true, lifetimeMs: dayMs });
  const files = {
    "ca.crt": ca.cert,
    "server.crt": own.cert,
    "server.key": own.key,
    "root.crt": root.cert,
    "root.key": root.key,
  };
  for (const [name, text] of Object.entries(files)) await writeFile(join(dir, name), text, { mode: 0o600 });

  const tls = { ca: ca.cert, ...(driver === "etcd" && { caKey: ca.key, client: root }) };
  const settings = { driver, endpoints: [`${host}:${port}`], login, tls };
  const store = undo.use(await openStore(settings));
  const [command = "", ...args] = await prepare({ dir, host, port });
  const server = restartable(
    { name: driver, command, args, env, cwd: dir, grace: 0 },
    () => probe?.(settings) ?? store.check(),
  );
  undo.defer(server.kill);
  await server.start();
  const parts = undo.move();
  return {
    settings,
    store,
    dir,
    kill: server.kill,
    start: server.start,
    [Symbol.asyncDispose]: () => parts.disposeAsync(),
  };
}

/** Makes a DataStore, and a Secret default/store-NAME with all that it needs. */
export async function register(
  kube: Client,
  name: string,
  { driver, endpoints, login, tls }: StoreServer["settings"],
): Promise<DataStore> {
  const secret = { namespace: "default", name: `store-${name}` };
  const values: Record<string, string> = {};
  const at = (keyPath: string, value: string): Content => {
    values[keyPath] = value;
    return { secretReference: { ...secret, keyPath } };
  };
  const { ca, caKey, client } = tls;
  const spec = {
    ...{ driver, endpoints },
    basicAuth: login && {
      username: { content: btoa(login.username) },
      password: at("password", `${login.password}\n`),
    },
    tlsConfig: {
      certificateAuthority: {
        certificate: at("ca.crt", ca),
        privateKey: caKey === undefined ? undefined : at("ca.key", caKey),
      },
      clientCertificate: client && { certificate: at("tls.crt", client.cert), privateKey: at("tls.key", client.key) },
    },
  };
  await kube.create(secrets, { metadata: secret, data: secretData(values) });
  return kube.create(dataStores, { metadata: { name }, spec });
}
