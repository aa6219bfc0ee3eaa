import { randomBytes } from "node:crypto";
import { link, mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { environments } from "@ingot/api";
import { environmentFault, initrdName, kernelName } from "@ingot/lifecycle";
import { eventually, tempDir } from "@ingot/local-cluster";
import type { Stack } from "@ingot/stack";
import { startKnownServers } from "../../measure/known-servers.ts";
import { MiB, writeLargeFile } from "./files.ts";
import { type Nginx, startNginx } from "./nginx.ts";

/** No Environment's file may be larger than 4 GiB, so the agent's kernel stands in for one that is. */
export const hugeBytes = 2 ** 32 + 8 * MiB;

export interface Rig extends AsyncDisposable {
  /** What nginx serves. */
  dir: string;
  nginx: Nginx;
  /** boot-service's. */
  readonly pid: number;
  /** Starts boot-service afresh, so that it holds no memory from an earlier load. */
  restart: () => Promise<void>;
  port: number;
  /** The same initrd in three places. */
  initrd: Record<"agent" | "environment" | "nginx", string>;
  initrdPath: string;
  huge: { url: string; path: string };
  /** Makes an Environment whose initrd is this file of nginx's, and gives its URL once boot-service has fetched it. */
  addEnvironment: (file: string, sha512?: string) => Promise<string>;
}

async function addEnvironment(
  { kube, addresses }: Stack,
  nginx: Nginx,
  name: string,
  sha512?: string,
): Promise<string> {
  const spec = { kernel: { url: `${nginx.url}/kernel` }, initrd: { url: `${nginx.url}/${name}`, sha512 } };
  await kube.create(environments, { metadata: { name }, spec });
  await eventually(
    async () => {
      const fault = environmentFault(name, await kube.get(environments, name));
      if (fault) throw new Error(fault);
    },
    { timeout: 600_000 },
  );
  return `http://${addresses.http}/env/${name}/${initrdName}`;
}

/** boot-service, and nginx as both its peer and the origin of its Environments' files. */
export async function startRig(initrdBytes: number, servers: number): Promise<Rig> {
  await using undo = new AsyncDisposableStack();
  const dir = undo.use(tempDir()).path;
  const [initrdPath, hugePath] = [join(dir, "initrd"), join(dir, "amd64", kernelName)];
  await mkdir(join(dir, "amd64"));
  await writeFile(join(dir, "kernel"), randomBytes(MiB));
  await writeFile(initrdPath, randomBytes(initrdBytes));
  await link(initrdPath, join(dir, "amd64", initrdName));
  await writeLargeFile(hugePath, hugeBytes);

  const nginx = undo.use(await startNginx(dir));
  // The other two make the keys, which a cluster with Servers already has.
  const helpers = servers === 0 ? (["controller", "link-service"] as const) : [];
  const { stack } = undo.use(
    await startKnownServers(servers, { services: ["boot-service", ...helpers], agentDir: dir }),
  );
  await Promise.all(helpers.map((name) => stack.services[name].stop()));
  const agent = `http://${stack.addresses.http}/env/agent-amd64`;
  const environment = await addEnvironment(stack, nginx, "initrd");
  const service = stack.services["boot-service"];
  const parts = undo.move();
  return {
    dir,
    nginx,
    get pid() {
      return service.pid;
    },
    restart: () => service.stop().then(() => service.start()),
    port: Number(new URL(agent).port),
    initrd: { agent: `${agent}/${initrdName}`, environment, nginx: `${nginx.url}/initrd` },
    initrdPath,
    huge: { url: `${agent}/${kernelName}`, path: hugePath },
    addEnvironment: (file, sha512) => addEnvironment(stack, nginx, file, sha512),
    [Symbol.asyncDispose]: () => parts.disposeAsync(),
  };
}
