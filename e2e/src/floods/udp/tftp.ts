import { fetchTftp } from "@ingot/tftp";
import { figure, type Figure } from "../../bench/benchmark.ts";
import { type Flood, floodAddress, loopback, portOf, type Scene, type Sizes } from "../flood.ts";
import { Load } from "../load.ts";
import { metricOf } from "../../measure/metrics.ts";
import type { Random } from "../random.ts";
import { mutate } from "./mutate.ts";
import { openSenders, pump, type Sender } from "./pump.ts";

const opcode = { read: 1, write: 2, data: 3, ack: 4, error: 5, optionAck: 6 };
const program = "undionly.kpxe";
const largeFile = "ipxe.efi";

const strings = (code: number, ...parts: string[]): Buffer =>
  Buffer.from(`\0${String.fromCharCode(code)}${parts.join("\0")}\0`);
const numbered = (code: number, block: number): Buffer => Buffer.of(0, code, block >> 8, block & 0xff);

function request(random: Random): Buffer {
  const files = [
    program,
    largeFile,
    "snponly.efi",
    "shimx64.efi",
    "grub/grub.cfg",
    "../../etc/passwd",
    "a".repeat(400),
  ];
  const forGrub = [`grub/grub.cfg-01-${random.mac().replaceAll(":", "-")}`, "env/default/vmlinuz"];
  const options = ["blksize", "windowsize", "timeout", "tsize", "multicast"]
    .filter(() => random.oneIn(2))
    .flatMap((name) => [name, random.pick(["0", "1", "8", "16", "30", "1468", "65536", "-1", "99999999999"])]);
  const mode = random.oneIn(10) ? random.pick(["netascii", "mail"]) : "octet";
  return strings(random.oneIn(20) ? opcode.write : opcode.read, random.pick([...files, ...forGrub]), mode, ...options);
}

const set = ({ transfers }: Sizes): ReturnType<NonNullable<Flood["set"]>> => ({
  "boot-service": { "max-tftp-transfers": transfers },
});

/** Watches the number of transfers while `flood` runs. At its height, a crowd of real clients at one address fetches. */
async function atTheCap(
  { site, sizes, signal }: Scene,
  { name, localAddress }: { name: string; localAddress: string },
  flood: (crowd: () => Promise<void>) => Promise<Figure[]>,
): Promise<Figure[]> {
  const { services, addresses } = site.stack;
  const fetchProgram = (): Promise<Buffer> =>
    fetchTftp({
      host: loopback,
      port: portOf(addresses.tftp),
      file: program,
      localAddress,
      options: { blksize: 1468 },
      signal,
    });
  let [most, whole] = [0, 0];
  const clients = Math.min(200, Math.floor(sizes.transfers / 20));
  await using load = new Load(signal);
  load.repeat(async () => {
    most = Math.max(most, await metricOf(services["boot-service"], "ingot_boot_tftp_active_transfers"));
  }, 500);

  const figures = await flood(async () => {
    await load.until(() => most >= sizes.transfers);
    const expected = await fetchProgram();
    const files = await Promise.allSettled(Array.from({ length: clients }, fetchProgram));
    whole = files.filter((file) => file.status === "fulfilled" && file.value.equals(expected)).length;
  });
  return [
    ...figures,
    figure(`${name}: most transfers at once`, most, { atMost: sizes.transfers }),
    figure(`${name}: real clients at one address that got their file`, whole, { atLeast: clients }),
  ];
}

export const tftp: Flood = {
  summary: "Mutated TFTP requests from thousands of addresses, none followed up",
  set,
  async run(scene) {
    const { random, sizes } = scene;
    const listener = scene.site.stack.addresses.tftp;
    const samples = Array.from({ length: 2000 }, () => request(random));
    // A request that is refused ends its sender's earlier transfer, so it takes steady senders to fill the room.
    using senders = await openSenders(listener, Math.ceil(sizes.transfers * 1.25), floodAddress);
    const [erratic, steady] = [senders.slice(0, 8), senders.slice(8)];
    const sound = strings(opcode.read, program, "octet", "tsize", "0");
    const unknownOption = Buffer.from("x\0y\0");
    let turn = 0;
    const send = (): void => {
      const isSteady = random.oneIn(8);
      const sender = isSteady ? steady[turn++ % steady.length] : random.pick(erratic);
      const tail = mutate(isSteady ? unknownOption : random.pick(samples), random);
      sender?.socket.send(isSteady ? Buffer.concat([sound, tail]) : tail);
    };
    return await atTheCap(scene, { name: "tftp", localAddress: "127.0.0.2" }, (crowd) =>
      pump(scene, { name: "tftp", listener }, send, crowd),
    );
  },
};

/** A client that has a transfer under way, and asks for another whenever that has ended. */
function clientOn({ socket }: Sender, options: string[]): { block: () => number; goOn: () => void } {
  let block: number | undefined;
  let heard = false;
  socket.on("message", (packet: Buffer) => {
    const wasWaiting = block === undefined;
    heard = true;
    block = packet[1] === opcode.data ? packet.readUInt16BE(2) : packet[1] === opcode.optionAck ? 0 : undefined;
    if (wasWaiting && block !== undefined) socket.send(numbered(opcode.ack, block));
  });
  return {
    block: () => block ?? 0,
    goOn() {
      if (!heard) block = undefined;
      heard = false;
      socket.send(
        block === undefined ? strings(opcode.read, largeFile, "octet", ...options) : numbered(opcode.ack, block),
      );
    },
  };
}

export const transfers: Flood = {
  summary: "One address keeps every TFTP transfer busy, and sends mutated packets within them",
  set,
  async run(scene) {
    const { random, sizes, signal } = scene;
    const listener = scene.site.stack.addresses.tftp;
    using senders = await openSenders(listener, Math.ceil(sizes.transfers * 1.25), () => floodAddress(0));
    const clients = senders.map((sender, index) => {
      const options = index % 4 === 0 && index < 16 ? ["windowsize", "16"] : ["blksize", "8", "timeout", "30"];
      return { ...sender, ...clientOn(sender, options) };
    });
    // The rest only hold their places, by taking a block now and then.
    const erratic = clients.slice(0, Math.ceil(sizes.transfers / 16));
    await using load = new Load(signal);
    let next = 0;
    load.repeat(
      () =>
        Promise.try(() => {
          for (let count = 0; count < clients.length / 100; count++) clients[next++ % clients.length]?.goOn();
        }),
      20,
    );

    const send = (): void => {
      const { socket, block, goOn } = random.pick(erratic);
      if (random.oneIn(16)) goOn();
      const code = random.oneIn(200)
        ? opcode.error
        : random.pick([opcode.ack, opcode.ack, opcode.data, opcode.optionAck]);
      socket.send(mutate(numbered(code, (block() + random.below(3)) & 0xffff), random, 2));
    };
    return await atTheCap(scene, { name: "transfers", localAddress: "127.0.0.3" }, (crowd) =>
      pump(scene, { name: "transfers", listener }, send, crowd),
    );
  },
};
