import { spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { ipmi, openSol, type SerialConsole, type SolOptions } from "@ingot/bmc";
import { eventually, findProgram } from "@ingot/local-cluster";
import { describe, expect, test } from "@jest/globals";
import { emptyChassis, nameplate } from "./chassis.fixture.ts";
import { type SimulatedBmcOptions, startSimulatedBmc } from "./index.ts";
import { startIpmiSim } from "./ipmi-sim.fixture.ts";

const account = { user: "admin", password: "correct-horse" };
const users = [{ name: account.user, password: account.password }];

interface Address {
  host: string;
  port: number;
}

const start = (options: Partial<SimulatedBmcOptions> = {}) =>
  startSimulatedBmc({ chassis: emptyChassis(true), users, ...options });

const open = ({ host, port }: Address, options: Partial<SolOptions> = {}) =>
  openSol({ host, port, ...account, takeOver: false, signal: new AbortController().signal, ...options });

/** Every byte value, in an order that does not repeat with the packet numbers. */
const noise = (length: number) => Buffer.from(Array.from({ length }, (_, index) => index + (index >> 8) * 7));

/** Reads until `length` bytes have come, or the console ends. */
async function read({ output }: SerialConsole, length = Infinity): Promise<Buffer> {
  let bytes = Buffer.alloc(0);
  for await (const chunk of output) {
    bytes = Buffer.concat([bytes, chunk]);
    if (bytes.length >= length) break;
  }
  return bytes;
}

async function expectEcho(serial: SerialConsole, bytes: Buffer): Promise<void> {
  const [echo] = await Promise.all([read(serial, bytes.length), serial.write(bytes)]);
  expect(echo.toString("hex")).toBe(bytes.toString("hex"));
}

/** ipmi_sim, with a loopback plug in its serial port. */
async function startOther() {
  const plug = createServer((socket) => socket.on("error", () => undefined).pipe(socket)).listen(0, "127.0.0.1");
  await once(plug, "listening");
  const sim = await startIpmiSim(account, "md5", (plug.address() as AddressInfo).port);
  const dispose = () => sim[Symbol.asyncDispose]().then(() => plug[Symbol.asyncDispose]());
  return { host: sim.host, port: sim.port, [Symbol.asyncDispose]: dispose };
}

describe.each([
  ["the simulated BMC", () => start(), ""],
  // It passes a break on as Telnet does.
  ["ipmi_sim", startOther, "fff3"],
])("against %s", (_, startBmc, echoOfBreak) => {
  test("every byte passes both ways, and a break does not hold up what follows", async () => {
    await using bmc = await startBmc();
    await using serial = await open(bmc);
    await expectEcho(serial, noise(5000));
    await serial.sendBreak();
    await serial.write(Buffer.of(0xaf));
    expect((await read(serial, echoOfBreak.length / 2 + 1)).toString("hex")).toBe(`${echoOfBreak}af`);
  });

  test("each session gets its first key through, and frees the console", async () => {
    await using bmc = await startBmc();
    for (const keys of ["a", "b", "cd", "ef", "g"]) {
      await using serial = await open(bmc);
      for (const key of keys) await expectEcho(serial, Buffer.from(key));
    }
  });

  test("a second session is refused, unless it takes over, and the first is then told", async () => {
    await using bmc = await startBmc();
    await using first = await open(bmc, { keepAliveMs: 50 });
    await expect(open(bmc)).rejects.toMatchObject({ reason: "ConsoleInUse" });
    await expectEcho(first, Buffer.from("still mine"));

    await using second = await open(bmc, { takeOver: true });
    await expect(read(first)).rejects.toMatchObject({ reason: "ConsoleTakenAway" });
    await expect(first.write(Buffer.from("x"))).rejects.toMatchObject({ reason: "ConsoleTakenAway" });
    await first[Symbol.asyncDispose]();
    await expectEcho(second, Buffer.from("mine now"));
  });
});

test("a session that has not noticed its loss leaves the new one alone when it closes", async () => {
  await using bmc = await start({ announcesSolEnd: false });
  const first = await open(bmc, { keepAliveMs: 600_000 });
  await expectEcho(first, Buffer.from("one"));
  await using second = await open(bmc, { takeOver: true });
  await first[Symbol.asyncDispose]();
  await expectEcho(second, Buffer.from("two"));
});

test("a BMC that announces the end is believed at once", async () => {
  await using bmc = await start();
  await using first = await open(bmc, { keepAliveMs: 600_000 });
  await using _second = await open(bmc, { takeOver: true });
  await expect(read(first)).rejects.toMatchObject({ reason: "ConsoleTakenAway" });
});

test("nothing is lost or doubled on a lossy network, with a BMC that takes a little at a time", async () => {
  const chassis = emptyChassis(true);
  let count = 0;
  const dropPacket = ({ command }: { command?: string }) => command === "serial" && (++count) ** 2 % 11 < 2;
  await using bmc = await start({ chassis, dropPacket, solAccepts: 37, solRetransmitMs: 10 });
  await using serial = await open(bmc, { retransmitMs: 100 });
  await expectEcho(serial, noise(400));
  for (let breaks = 0; breaks < 5; breaks++) await serial.sendBreak();
  expect(chassis.log).toEqual(Array(5).fill("break"));
});

test("a lost answer to the activation is not taken for another session", async () => {
  let lost = 0;
  await using bmc = await start({
    dropPacket: ({ direction, command }) => direction === "reply" && command === "Activate Payload" && lost++ === 0,
  });
  await using serial = await open(bmc, { retransmitMs: 300 });
  await expectEcho(serial, Buffer.from("hello"));
});

test("input waits while the BMC refuses it", async () => {
  let refusals = 0;
  const dropPacket = ({ direction, command }: { direction: string; command?: string }) => {
    if (command === "serial" && direction === "reply" && ++refusals === 3) bmc.quirks.solAccepts = 3;
    return false;
  };
  await using bmc = await start({ solAccepts: 0, dropPacket });
  await using serial = await open(bmc, { retransmitMs: 300 });
  await expectEcho(serial, Buffer.from("patience"));
});

test("keys for a machine that is off are not kept for its next start", async () => {
  const chassis = emptyChassis(false);
  await using bmc = await start({ chassis });
  await using serial = await open(bmc);
  await serial.write(noise(1000));
  chassis.setPower(true);
  await expectEcho(serial, Buffer.from("now"));
});

test("a quiet console is kept alive, changes nothing, and gives its session back", async () => {
  await using bmc = await start();
  const stop = new AbortController();
  const serial = await open(bmc, { keepAliveMs: 10, signal: stop.signal });
  await eventually(() => expect(bmc.commands.length).toBeGreaterThan(5));
  await using power = ipmi({ host: bmc.host, port: bmc.port, ...account });
  expect(await power.power()).toBe("on");
  await power[Symbol.asyncDispose]();

  stop.abort();
  expect(await read(serial)).toHaveLength(0);
  await expect(serial.sendBreak()).rejects.toMatchObject({ reason: "Closed" });
  await serial[Symbol.asyncDispose]();
  expect(bmc.openSessions()).toBe(0);
  expect(bmc.commands.at(-1)?.name).toBe("Deactivate Payload");
  expect(bmc.commands.filter(({ changes }) => changes)).toEqual([]);
});

test("a BMC that restarts ends the console with an error", async () => {
  await using bmc = await start();
  await using serial = await open(bmc, { keepAliveMs: 10, retransmitMs: 100 });
  bmc.reset();
  await expect(read(serial)).rejects.toMatchObject({ reason: "Unreachable" });
});

test("opening can be given up", async () => {
  const stop = new AbortController();
  await using bmc = await start({ dropPacket: ({ command }) => command === "Activate Payload" && !void stop.abort() });
  await expect(open(bmc, { signal: stop.signal, retransmitMs: 600_000 })).rejects.toMatchObject({ name: "AbortError" });
  expect(bmc.openSessions()).toBe(0);
});

test.each([
  ["has it disabled", { sol: "disabled" }, {}, "ConsoleDisabled", /sol set enabled true/],
  ["lacks it", { sol: "none" }, {}, "Unsupported", /no Serial over LAN/],
  ["has another password", {}, { password: "wrong" }, "CredentialsRejected", /rejected the login/],
  ["is another machine's", {}, { uuid: nameplate.uuid.replace("ab", "ac") }, "SystemNotFound", /another UUID/],
] as const)("a BMC that %s is named, and left as it was", async (_, quirks, options, reason, message) => {
  await using bmc = await start(quirks);
  await expect(open(bmc, options)).rejects.toMatchObject({ reason, message: expect.stringMatching(message) });
  await eventually(() => expect(bmc.openSessions()).toBe(0));
  expect(bmc.commands.filter(({ name }) => !/^(Get|Activate)/.test(name))).toEqual([]);
});

test.each(["smbios", "written", "ipmi", "none"] as const)(
  "the machine is known by a GUID in order %s",
  async (guidOrder) => {
    await using bmc = await start({ guidOrder });
    await using serial = await open(bmc, { uuid: nameplate.uuid });
    await expectEcho(serial, Buffer.from("hello"));
  },
);

test("ipmitool has the simulated BMC's console until it is taken over", async () => {
  await using bmc = await start();
  const args = `-I lanplus -N 10 -H ${bmc.host} -p ${bmc.port} -U admin -E sol activate`.split(" ");
  using tool = spawn(await findProgram("ipmitool"), args, { env: { ...process.env, IPMI_PASSWORD: account.password } });
  let output = "";
  tool.stdout.on("data", (chunk: Buffer) => (output += chunk.toString()));
  tool.stdin.write("typed into ipmitool");
  await eventually(() => expect(output).toContain("typed into ipmitool"));

  await expect(open(bmc)).rejects.toMatchObject({ reason: "ConsoleInUse" });
  await using serial = await open(bmc, { takeOver: true });
  await expectEcho(serial, Buffer.from("ours"));
  expect(output).not.toContain("ours");
});
