import { execFile } from "node:child_process";
import { join } from "node:path";
import { findProgram, tempDir } from "@ingot/local-cluster";
import { parseAllDocuments } from "yaml";

export const checkout = join(import.meta.dirname, "../../..");
export const chartDir = join(checkout, "charts/ingot");

interface Container {
  image: string;
  command?: string[];
  args: string[];
  env: { name: string; value?: string }[];
  ports: { name: string; containerPort: number }[];
  securityContext: { capabilities: { add?: string[] } };
}

/** The parts of a rendered object that tests read. */
export interface Manifest {
  kind: string;
  metadata: { name: string; annotations?: Record<string, string> };
  data?: Record<string, string>;
  spec?: { replicas?: number; template?: { spec: { containers: Container[] } } };
}

export function find(objects: Manifest[], kind: string, name: string): Manifest {
  const found = objects.find((each) => each.kind === kind && each.metadata.name === name);
  if (!found) throw new Error(`The chart rendered no ${kind} ${name}.`);
  return found;
}

export function containerOf(objects: Manifest[], part: string): Container {
  const workload = find(objects, part === "nats" ? "StatefulSet" : "Deployment", `ingot-${part}`);
  const container = workload.spec?.template?.spec.containers[0];
  if (!container) throw new Error(`${part} has no container.`);
  return container;
}

export const parseManifests = (text: string): Manifest[] =>
  parseAllDocuments(text).flatMap((document) => (document.toJS() as Manifest | null) ?? []);

export interface Helm extends AsyncDisposable {
  /** A folder that lasts as long as this. */
  readonly dir: string;
  /** Returns stdout, and fails with stderr. `values` are given as a values file. */
  readonly run: (args: string[], values?: object) => Promise<string>;
}

/** The real helm, which sees only this cluster and none of the user's settings. */
export async function helmFor(kubeconfig: string, namespace: string): Promise<Helm> {
  const command = await findProgram("helm");
  const home = tempDir();
  const env = { HOME: home.path, KUBECONFIG: kubeconfig, HELM_NAMESPACE: namespace };
  return {
    dir: home.path,
    run: (args, values) =>
      new Promise((resolve, reject) => {
        const all = values ? [...args, "--values=-"] : args;
        const child = execFile(command, all, { env, maxBuffer: 2 ** 26 }, (error, stdout, stderr) => {
          // Helm names every link to the library chart, which could pass for the name of a mistake.
          if (error) reject(new Error(stderr.replace(/^.*found symbolic link.*\n/gm, "") + stdout));
          else resolve(stdout);
        });
        child.stdin?.on("error", () => undefined).end(values ? JSON.stringify(values) : "");
      }),
    [Symbol.asyncDispose]: async () => home[Symbol.asyncDispose](),
  };
}
