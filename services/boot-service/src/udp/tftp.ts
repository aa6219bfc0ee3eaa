import { setTimeout as sleep } from "node:timers/promises";
import type { Peer } from "@ingot/dhcp";
import type { Part } from "@ingot/service";
import { TftpServer } from "@ingot/tftp";
import type { AssetStore } from "../assets/store.ts";
import type { Context } from "../context.ts";
import { grubFiles } from "../grub/tftp-files.ts";
import { listenerPart } from "./listener-part.ts";

/** A loader's transfer takes about a second, and firmware that loses one may go on to the next boot device. */
const drainMs = 2000;

export function tftpService(context: Context, store: AssetStore): Part {
  const { files, metrics, settings } = context;
  const openForGrub = grubFiles(context, store);
  const server: TftpServer<Peer> = new TftpServer({
    open: (name, { address }) => files.programs.get(name) ?? openForGrub(name, address),
    send: (packet, to) => listener.send(packet, to),
    sendRun: (run, packetBytes, to) => listener.sendRun(run, packetBytes, to),
    maxTransfers: settings.maxTftpTransfers,
    onStart: () => metrics.tftpActive.inc(),
    onEnd(outcome, name, { address }) {
      metrics.tftpActive.dec();
      metrics.tftpTransfers.inc({ outcome });
      if (outcome === "sent" && files.programs.has(name)) context.programSent(name, address);
    },
    onDrop: (reason) => metrics.drops.inc({ protocol: "tftp", reason }),
    onRetransmit: () => metrics.tftpRetransmissions.inc(),
  });
  const listener = listenerPart(context, {
    protocol: "tftp",
    port: settings.tftpPort,
    onDatagram: (data, from) => server.receive(data, from),
  });
  return {
    name: listener.name,
    start: () => listener.start(),
    async stop() {
      for (let waited = 0; server.activeTransfers > 0 && waited < drainMs; waited += 50) await sleep(50);
      server.close();
      await listener.stop();
    },
  };
}
