import { type RunningProcess, startProcess } from "@ingot/local-cluster";
import type { Place } from "./cluster.ts";
import { shellWord } from "./terminal.ts";

export interface ServicePort {
  namespace: string;
  service: string;
  port: string;
}

export interface Forward extends AsyncDisposable {
  /** On 127.0.0.1. */
  port: number;
  /** kubectl ends when it loses its pod. */
  isOpen(): boolean;
}

const patienceMs = 20_000;

function failure(kubectl: RunningProcess | undefined, { namespace, service, port }: ServicePort): Error {
  const command = ["kubectl", "-n", namespace, "port-forward", `service/${service}`, `${port}:${port}`];
  const said = kubectl?.output().trim().split("\n").at(-1);
  const cause = kubectl ? (said ?? "") || `no answer in ${patienceMs / 1000} s` : "kubectl is not on PATH";
  return new Error(`"${command.map(shellWord).join(" ")}" failed: ${cause.replace(/\.$/, "")}.`);
}

/** A free port of loopback that leads to a Service. Its kubectl ends with this process, however that ends. */
export async function portForward({ kubeconfig, context }: Place, target: ServicePort): Promise<Forward> {
  const args = [
    ...["port-forward", `--namespace=${target.namespace}`, "--address=127.0.0.1", "--pod-running-timeout=10s"],
    ...(context ? [`--context=${context}`] : []),
    ...[`service/${target.service}`, `:${target.port}`],
  ];
  let kubectl: RunningProcess | undefined;
  try {
    const started = startProcess({ name: "kubectl", command: "kubectl", args, env: { KUBECONFIG: kubeconfig } });
    kubectl = started;
    const localPort = (): number => {
      const [, port] = /^Forwarding from 127\.0\.0\.1:(\d+) /m.exec(started.output()) ?? [];
      if (port) return Number(port);
      throw new Error("It does not listen yet.");
    };
    await started.ready(localPort, { timeout: patienceMs });
    return {
      port: localPort(),
      isOpen: () => started.state() === "running",
      async [Symbol.asyncDispose]() {
        await started.stop({ grace: 0 });
      },
    };
  } catch {
    await kubectl?.stop({ grace: 0 });
    throw failure(kubectl, target);
  }
}
