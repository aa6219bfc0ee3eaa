import { createSocket, type RemoteInfo, type Socket } from "node:dgram";
import { once } from "node:events";
import type { Dice } from "./dice.ts";
import type { Journal } from "./journal.ts";

export const protocols = ["DHCP", "TFTP", "IPMI"] as const;
export const directions = ["request", "reply"] as const;

/** Says whether one datagram is lost. */
export type Loses = (protocol: (typeof protocols)[number], direction: (typeof directions)[number]) => boolean;

const lossRate = 0.1;
const idleMs = 15_000;

/** Loses one datagram in ten, for as long as the storm lasts. */
export function lossIn(journal: Journal, dice: Dice): Loses {
  return (protocol, direction) => {
    if (!journal.storm) return false;
    journal.count("datagrams");
    const isLost = dice.next() < lossRate;
    if (isLost) journal.count(`${protocol} ${direction}`);
    return isLost;
  };
}

interface Flow {
  socket: Socket;
  expiry: NodeJS.Timeout;
}

/** Passes datagrams between machines and one loopback port. The server sees each machine's own address. */
export async function lossyRelay(
  server: string,
  loses: (direction: (typeof directions)[number]) => boolean,
): Promise<{ address: string } & Disposable> {
  const [host = "", port] = server.split(":");
  const flows = new Map<string, Flow>();
  // A datagram that cannot be sent is one more that is lost.
  const open = (): Socket => createSocket("udp4").on("error", () => undefined);
  const front = open();

  function close(key: string): void {
    clearTimeout(flows.get(key)?.expiry);
    flows.get(key)?.socket.close();
    flows.delete(key);
  }

  function flowOf(client: RemoteInfo): Flow {
    const key = `${client.address}:${client.port}`;
    const flow = flows.get(key) ?? {
      socket: open()
        .on("message", (datagram) => loses("reply") || front.send(datagram, client.port, client.address))
        .bind(0, client.address),
      expiry: setTimeout(close, idleMs, key),
    };
    flows.set(key, flow);
    flow.expiry.refresh();
    return flow;
  }

  front.on(
    "message",
    (datagram, client) => loses("request") || flowOf(client).socket.send(datagram, Number(port), host),
  );
  await once(front.bind(0, host), "listening");
  return {
    address: `${host}:${front.address().port}`,
    [Symbol.dispose]() {
      for (const key of flows.keys()) close(key);
      front.close();
    },
  };
}
