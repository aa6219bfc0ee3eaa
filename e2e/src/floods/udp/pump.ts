import { createSocket, type Socket } from "node:dgram";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import { figure, type Figure } from "../../bench/benchmark.ts";
import { loopback, portOf, type Scene } from "../flood.ts";
import { Load } from "../load.ts";

export interface Sender {
  socket: Socket;
  address: string;
}

/** Sockets that can reach only one listener of the stack. */
export async function openSenders(
  listener: string,
  count: number,
  addressOf: (index: number) => string,
): Promise<Sender[] & Disposable> {
  const senders: Sender[] = [];
  for (let index = 0; index < count; index++) {
    const address = addressOf(index);
    const socket = createSocket("udp4").bind(0, address);
    socket.connect(portOf(listener), loopback);
    await once(socket, "connect");
    // Whether the listener lives is judged elsewhere.
    senders.push({ socket: socket.on("error", () => undefined), address });
  }
  return Object.assign(senders, { [Symbol.dispose]: () => senders.forEach(({ socket }) => socket.close()) });
}

/** The kernel's account of the sockets that are bound to a port of 127.0.0.1, or with `peer`, connected to it. */
export async function udpSockets(port: number, end: "own" | "peer"): Promise<{ queued: number; drops: number }[]> {
  const wanted = `0100007F:${port.toString(16).toUpperCase().padStart(4, "0")}`;
  const row = new RegExp(
    `: ${end === "own" ? `${wanted} \\S+` : `\\S+ ${wanted}`} \\w+ \\w+:(\\w+) .* (\\d+) *$`,
    "gm",
  );
  const rows = (await readFile("/proc/net/udp", "latin1")).matchAll(row);
  return [...rows].map(([, queued = "", drops]) => ({ queued: parseInt(queued, 16), drops: Number(drops) }));
}

/** Fills about a quarter of the listener's buffer, so that real machines' datagrams are not lost by accident. */
function batchSize(): number {
  return Math.min(1024, Math.ceil(Number(readFileSync("/proc/sys/net/core/rmem_max", "utf8")) / 4096));
}

/**
 * Calls `send`, which sends one datagram, in batches. Each batch waits for the listener to have read the last. It ends
 * when enough have arrived, the real machine has booted, and `alongside` is done, which starts at the flood's height.
 */
export async function pump(
  { sizes, signal, realBoot }: Scene,
  { name, listener }: { name: string; listener: string },
  send: () => void,
  alongside: () => Promise<unknown> = () => Promise.resolve(),
): Promise<Figure[]> {
  async function drained(): Promise<number> {
    for (;;) {
      signal.throwIfAborted();
      // The table is read in pieces, and a row can be missed while sockets come and go.
      const [state] = await udpSockets(portOf(listener), "own");
      if (state?.queued === 0) return state.drops;
      await sleep(5);
    }
  }

  const [batch, droppedBefore] = [Math.min(batchSize(), Math.ceil(sizes.datagrams / 8)), await drained()];
  let [sent, arrived] = [0, 0];
  {
    await using load = new Load(signal);
    load.repeat(async () => {
      for (let count = 1; count <= batch; count++, sent++) {
        send();
        if (count % 128 === 0) await setImmediate();
      }
      arrived = sent - ((await drained()) - droppedBefore);
      // From here on it only has to outlast the boot, for which a short run need not take a whole core.
      if (arrived >= sizes.datagrams) await sleep(100);
    });
    await load.until(() => arrived >= Math.min(sizes.datagrams / 2, 100_000));
    await Promise.all([realBoot(), alongside(), load.until(() => arrived >= sizes.datagrams)]);
  }
  return [
    figure(`${name}: mutated datagrams read`, arrived, { atLeast: sizes.datagrams }),
    figure(`${name}: dropped unread by the kernel`, sent - arrived),
  ];
}
