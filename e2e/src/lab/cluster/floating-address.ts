import { setTimeout as sleep } from "node:timers/promises";
import type { ClusterNode } from "./node.ts";

const CHECK_MS = 250;
const ANSWER_MS = 5000;

export interface FloatingAddress extends AsyncDisposable {
  address: string;
  /** The node that has it now. Throws if it could not be moved. */
  holder(): ClusterNode | undefined;
}

/**
 * Does what keepalived would: keeps `address` on a node that answers `check`, a port and a path. It moves only when
 * its holder does not answer and another node does.
 */
export function floatAddress(nodes: ClusterNode[], address: string, check: string): FloatingAddress {
  const stopped = new AbortController();
  let holder: ClusterNode | undefined;
  let fault: Error | undefined;

  const answers = (node: ClusterNode): Promise<boolean> =>
    fetch(`http://${node.address}:${check}`, {
      method: "HEAD",
      headers: { connection: "close" },
      signal: AbortSignal.timeout(ANSWER_MS),
    }).then(
      ({ ok }) => ok,
      () => false,
    );

  async function moveTo(node: ClusterNode): Promise<void> {
    await holder?.run("ip", ["addr", "del", `${address}/32`, "dev", "eth0"]);
    await node.run("ip", ["addr", "add", `${address}/32`, "dev", "eth0"]);
    holder = node;
    await node.run("arping", ["-U", "-c", "1", "-I", "eth0", address]);
  }

  async function follow(): Promise<void> {
    while (!stopped.signal.aborted) {
      await sleep(CHECK_MS);
      if (holder && (await answers(holder))) continue;
      for (const node of nodes) {
        if (node === holder || !(await answers(node))) continue;
        await moveTo(node);
        break;
      }
    }
  }
  const following = follow().catch((cause: unknown) => void (fault = new Error(`Cannot move ${address}.`, { cause })));

  return {
    address,
    holder() {
      if (fault) throw fault;
      return holder;
    },
    async [Symbol.asyncDispose]() {
      stopped.abort();
      await following;
    },
  };
}
