// The lab suite "sockets" runs this in a fresh network namespace. It prints what it saw as JSON.
import { execFileSync } from "node:child_process";
import { createSocket } from "node:dgram";
import { EventEmitter, on } from "node:events";
import { networkInterfaces } from "node:os";
import { listenUdp } from "../udp/listen.ts";
import { NativeSocket } from "../udp/native-socket.ts";

const ip = (command: string): string => execFileSync("ip", command.split(" "), { encoding: "utf8" });
if (Object.keys(networkInterfaces()).length > 0) throw new Error("This runs only in an empty network namespace.");

/** A cable: the listener hears NAME, and a machine with no address sits at NAME-far. */
function plugIn(name: string, address: string): void {
  ip(`link add name ${name} type veth peer name ${name}-far`);
  ip(`address add ${address}/24 dev ${name}`);
  ip(`link set ${name} up`);
  ip(`link set ${name}-far up`);
}

/** Repeats `send` until a datagram that starts with `text` arrives. */
async function until(events: EventEmitter, text: string, send: () => void): Promise<string> {
  const timer = setInterval(send, 50);
  try {
    for await (const [line] of on(events, "line")) if (String(line).startsWith(text)) return String(line);
    throw new Error("The events ended.");
  } finally {
    clearInterval(timer);
  }
}

const events = new EventEmitter();
const heard = new Set<string>();
const errors: string[] = [];
const onError = (error: Error): void => void errors.push(error.message);

async function broadcastFrom(cable: string): Promise<string> {
  return until(events, `${cable}-far heard ${cable}`, () => machines.get(cable)?.send(Buffer.from(cable), everyone));
}

function seat(cable: string): void {
  machines.get(cable)?.close();
  const device = `${cable}-far`;
  const onDatagram = (data: Buffer, from: { address: string; port: number }): void => {
    heard.add(`${device} heard ${data.toString()}`);
    events.emit("line", `${device} heard ${data.toString()} from ${from.address}:${from.port}`);
  };
  machines.set(cable, new NativeSocket({ address: "0.0.0.0", port: 68, device, shared: true, onDatagram, onError }));
}

async function unicastTo(address: string): Promise<string> {
  await using socket = createSocket("udp4");
  socket.on("message", (_, from) => events.emit("line", `answered from ${from.address}:${from.port}`));
  socket.bind(0, "127.0.0.1");
  return await until(events, "answered", () => socket.send("unicast", 67, address));
}

const machines = new Map<string, NativeSocket>();
const everyone = { address: "255.255.255.255", port: 67, local: "0.0.0.0" };

ip("link set lo up");
// Both ends of each cable are in this namespace, so the kernel must accept packets from its own addresses.
execFileSync("sh", [
  "-c",
  "cd /proc/sys/net/ipv4/conf; for c in all default; do echo 1 >$c/accept_local; echo 0 >$c/rp_filter; done",
]);
plugIn("rack1", "10.1.0.1");
plugIn("rack2", "10.2.0.1");
plugIn("office", "10.9.0.1");

let interfaces = "";
const arrivals = new Set<string>();
const listener = await listenUdp({
  address: "0.0.0.0",
  port: 67,
  broadcasts: { interfaces: ["rack1", "rack2", "rack3"], onChange: (names) => (interfaces = names.join()) },
  onDatagram(data, from) {
    arrivals.add(`${data.toString()} by ${from.device ?? "route"}`);
    listener.send(data, from.device ? { ...from, address: "255.255.255.255", port: 68 } : from);
  },
  onError,
});
const interfacesBecome = (names: string): Promise<string> =>
  until(events, `on ${names}.`, () => events.emit("line", `on ${interfaces}.`));

["rack1", "rack2", "office"].forEach(seat);
await interfacesBecome("rack1,rack2");
machines.get("office")?.send(Buffer.from("office"), everyone);
const atStart = [await broadcastFrom("rack1"), await broadcastFrom("rack2")];

plugIn("rack3", "10.3.0.1");
seat("rack3");
const added = await broadcastFrom("rack3");

ip("link delete rack1");
plugIn("rack1", "10.1.0.7");
seat("rack1");
const remade = await broadcastFrom("rack1");

ip("link delete rack2");
const afterRemoval = await interfacesBecome("rack1,rack3");

ip("address add 10.3.0.2/24 dev rack3");
ip("address add 192.0.2.50/32 dev lo");
const unicast = [await unicastTo("10.3.0.1"), await unicastTo("10.3.0.2"), await unicastTo("192.0.2.50")];

/** Sends 8,000 numbered datagrams, more than a send buffer holds, as runs. Tells what became of them. */
async function sendRuns(cable: string, datagramBytes: number): Promise<{ accountedFor: number; inOrder: boolean }> {
  machines.get(cable)?.close();
  const seen = { accountedFor: 0, inOrder: true };
  let last = -1;
  const machine = new NativeSocket({
    ...{ address: "0.0.0.0", port: 68, device: `${cable}-far`, shared: true, backlogBytes: 16 << 20, onError },
    onOverflow: (lost) => (seen.accountedFor += lost),
    onDatagram(data) {
      seen.inOrder &&= data.length === datagramBytes && data.readUInt16BE() > last;
      last = data.readUInt16BE();
      seen.accountedFor++;
    },
  });
  machines.set(cable, machine);
  const run = Buffer.alloc(16 * datagramBytes);
  for (let first = 0; first < 8000; first += 16) {
    for (let index = 0; index < 16; index++) run.writeUInt16BE(first + index, index * datagramBytes);
    listener.sendRun(run, datagramBytes, { ...everyone, port: 68, device: cable });
  }
  await until(events, "true", () => events.emit("line", seen.accountedFor >= 8000));
  return seen;
}

// The link is slow, and then too narrow as well, so that the kernel refuses runs.
execFileSync("tc", "qdisc add dev rack3 root tbf rate 100mbit burst 64kb limit 64mb".split(" "));
const slowLink = await sendRuns("rack3", 1472);
ip("link set rack3 mtu 1400");
const narrowLink = await sendRuns("rack3", 1472);

await listener.close();
for (const machine of machines.values()) machine.close();
const seen = { atStart, added, remade, afterRemoval, unicast, slowLink, narrowLink };
console.log(JSON.stringify({ ...seen, arrivals: [...arrivals].sort(), heard: [...heard].sort(), errors }));
