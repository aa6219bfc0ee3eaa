import { execFile } from "node:child_process";
import { createHash, randomUUID } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { environments, type Server, serverClaims, servers } from "@ingot/api";
import { type Client, connect } from "@ingot/kube";
import { eventually, reservePort, type RunningProcess, startProcess, tempDir } from "@ingot/local-cluster";
import { afterAll, describe, expect, jest, test } from "@jest/globals";

// One test may start the whole stack, which is slow on a busy machine.
jest.setTimeout(300_000);
const patient = { timeout: 240_000 };

const entry = process.env.INGOT_RUN_SOURCE === "1" ? "src/main.ts" : "dist/main.js";
const ingot = join(import.meta.dirname, "../../packages/cli", entry);
const parts = new AsyncDisposableStack();
const home = parts.use(tempDir()).path;
// Every process that a demo starts inherits this, which is how one that is left behind is found.
const mark = randomUUID();
const env = { DEMO_TEST: mark, KUBECONFIG: undefined, INGOT_NATS_URL: undefined };

afterAll(() => parts.disposeAsync());

function demo(dir: string, ...args: string[]): RunningProcess {
  const command = process.execPath;
  return parts.use(startProcess({ name: "demo", command, args: [ingot, "demo", "--dir", dir, ...args], env }));
}

function run(args: string[], more: NodeJS.ProcessEnv = {}): Promise<{ code: unknown; out: string; err: string }> {
  return new Promise((resolve) => {
    execFile(process.execPath, [ingot, ...args], { env: { ...process.env, ...env, ...more } }, (error, out, err) =>
      resolve({ code: error?.code ?? 0, out, err }),
    );
  });
}

function survivors(): string[] {
  return readdirSync("/proc").flatMap((pid) => {
    try {
      const ours = /^\d+$/.test(pid) && readFileSync(`/proc/${pid}/environ`, "latin1").includes(mark);
      return ours ? [readFileSync(`/proc/${pid}/cmdline`, "utf8")] : [];
    } catch {
      return [];
    }
  });
}

const says = (child: RunningProcess, text: string) =>
  child.ready(() => expect(child.output()).toContain(text), patient);

const stackOf = (dir: string) => JSON.parse(readFileSync(join(dir, "stack.json"), "utf8"));

async function endsWith(child: RunningProcess, code: number, dir: string): Promise<void> {
  const exit = await child.exited;
  if (exit.code !== code) throw new Error(`Expected code ${code}, got ${JSON.stringify(exit)}:\n${child.output()}`);
  expect(survivors()).toEqual([]);
  expect(existsSync(join(dir, "stack.json"))).toBe(false);
}

describe("one folder, run after run", () => {
  const dir = join(home, "state with a space");
  let child: RunningProcess;
  let kube: Client;
  let firstToken: string;

  async function open(machines: number): Promise<void> {
    child = demo(dir, "--machines", String(machines));
    await says(child, "The demo keeps running");
    const client = await connect({ name: "test", kubeconfig: stackOf(dir).kubeconfig });
    parts.defer(() => client.close());
    kube = client;
  }

  async function serverOf(machine: string): Promise<Server> {
    const [server] = await kube.list(servers, { labelSelector: `ingot.dev/demo-machine=${machine}` });
    return server!;
  }

  const claimUids = async () => (await kube.list(serverClaims)).map(({ metadata }) => metadata.uid);

  /** "blank", or a digest of what the disk holds. */
  function diskOf(machine: string): string {
    const folder = join(dir, "machines", machine);
    const images = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".img"));
    expect(images).toHaveLength(1);
    const bytes = readFileSync(join(folder, images[0]!));
    return bytes.equals(Buffer.alloc(bytes.length)) ? "blank" : createHash("sha256").update(bytes).digest("hex");
  }

  const firstThree = ["demo-01", "demo-02", "demo-03"];
  let before: { claims: string[]; disks: string[] };

  test("machines with IPMI, a management API and no BMC are all provisioned", async () => {
    await open(3);
    for (const machine of firstThree) {
      const phases = [...child.output().matchAll(new RegExp(`s  ${machine}  (\\w+)`, "g"))].map(([, phase]) => phase);
      // The demo waits for each of these. The phases between them may pass before the controller reports them.
      const awaited = ["Discovered", "Available", "Provisioned"];
      expect([...new Set(phases)].filter((phase) => awaited.includes(phase!))).toEqual(awaited);
    }
    const specs = await Promise.all(firstThree.map(async (machine) => (await serverOf(machine)).spec));
    expect(specs.map(({ bmc, managementApi }) => [!!bmc, !!managementApi])).toEqual([
      [true, false],
      [false, true],
      [false, false],
    ]);
    before = { claims: await claimUids(), disks: firstThree.map(diskOf) };
    expect(before.disks).not.toContain("blank");
    expect(child.output()).toContain(`export KUBECONFIG='${stackOf(dir).kubeconfig}'`);
  });

  test("stack.json leads to everything", async () => {
    const { kubeconfig, kubectl, pids, ...addresses } = stackOf(dir);
    expect([existsSync(kubeconfig), existsSync(kubectl)]).toEqual([true, true]);
    expect(Object.keys(addresses).sort()).toEqual([
      "agentApi",
      "console",
      "dhcp",
      "http",
      "metadata",
      "nats",
      "pxe",
      "tftp",
      "webhook",
    ]);
    for (const address of Object.values(addresses)) expect(address).toMatch(/^127\.0\.0\.1:\d+$/);
    expect(await (await fetch(`http://${addresses.http}/boot.ipxe`)).text()).toMatch(/^#!ipxe/);
    expect((await fetch(`http://${addresses.metadata}/configdata`)).status).toBe(401);

    const services = [
      "controller",
      "agent-api",
      "boot-service",
      "metadata-service",
      "power-service",
      "link-service",
      "control-plane-service",
      "addon-service",
      "console",
    ];
    expect(Object.keys(pids)).toEqual([...services, "etcd", "kube-apiserver", "nats-server"]);
    for (const [name, pid] of Object.entries(pids))
      expect(readFileSync(`/proc/${pid}/cmdline`, "utf8")).toContain(name);
  });

  /** The token in the link that the demo printed. */
  function signInToken(): string {
    const link = new URL(/^Open the console: (\S+)$/m.exec(child.output())![1]!);
    expect(link.origin).toBe(`http://${stackOf(dir).console}`);
    return new URLSearchParams(link.hash.slice(1)).get("token")!;
  }

  async function mayAccept(token: string): Promise<string> {
    const { kubectl, kubeconfig } = stackOf(dir);
    const flags = [`--kubeconfig=${kubeconfig}`, `--cache-dir=${join(home, "kubectl")}`, `--token=${token}`];
    return (await promisify(execFile)(kubectl, [...flags, "auth", "can-i", "patch", "servers", "-A"])).stdout;
  }

  test("the link leads to the console, with a token that only its owner's files hold", async () => {
    firstToken = signInToken();
    expect((await fetch(`http://${stackOf(dir).console}/`)).status).toBe(200);
    expect(await mayAccept(firstToken)).toBe("yes\n");

    const { stdout } = await promisify(execFile)("grep", ["-rlF", "--devices=skip", firstToken, dir]);
    const holders = stdout.trim().split("\n");
    expect(holders.map((path) => [path, statSync(path).mode & 0o777])).toEqual(holders.map((path) => [path, 0o600]));
  });

  test("timeline tells a machine's story, given the folder or only the kubeconfig", async () => {
    const { name } = (await serverOf("demo-01")).metadata;
    const story = ["DHCP_OFFERED", "REGISTERED", "WIPED", "POWERED_OFF", "CLAIMED", "CONFIG_SERVED", "INSTALLED"];
    await eventually(async () => {
      const steps: { step: string }[] = JSON.parse((await run(["timeline", name, "--dir", dir, "-o", "json"])).out);
      expect(steps.map(({ step }) => step)).toEqual(expect.arrayContaining(story));
    });

    const { out } = await run(["timeline", name], { KUBECONFIG: stackOf(dir).kubeconfig });
    expect(out).toMatch(
      /^TIME \(UTC\) +TOOK +ELAPSED +SOURCE +STEP +DETAIL\n.* \+0ms +0ms +boot-service +DHCP offered/,
    );
  });

  test("timeline says what is wrong", async () => {
    const { name } = (await serverOf("demo-01")).metadata;
    const nowhere = `127.0.0.1:${await reservePort()}`;
    const cases: [string[], string][] = [
      [["nobody", "--dir", dir], 'There is no Server "nobody"'],
      [[name, "--dir", dir, "--nats-url", nowhere], `NATS at ${nowhere}: the connection was refused`],
      [[name, "--dir", home], "No demo is running in"],
      [[name, "--kubeconfig", stackOf(dir).kubeconfig, "--context", "other"], 'it has no context "other"'],
    ];
    for (const [args, message] of cases) {
      expect(await run(["timeline", ...args])).toEqual({ code: 1, out: "", err: expect.stringContaining(message) });
    }
  });

  test("a second demo in the folder is refused, and leaves the first one's stack.json", async () => {
    const { pids } = stackOf(dir);
    const second = await run(["demo", "--dir", dir]);
    expect(second).toMatchObject({ code: 1, err: expect.stringContaining("Another stack is running") });
    expect(stackOf(dir).pids).toEqual(pids);
  });

  test("a service that dies is reported and replaced", async () => {
    const pid = stackOf(dir).pids["metadata-service"];
    process.kill(pid, "SIGKILL");
    await says(child, `metadata-service (pid ${pid}) has ended`);
    await eventually(() => expect(stackOf(dir).pids["metadata-service"]).not.toBe(pid), patient);
    expect((await fetch(`http://${stackOf(dir).metadata}/configdata`)).status).toBe(401);
  });

  test("SIGTERM leaves nothing behind", async () => {
    await kube.create(servers, { metadata: { name: "mine" }, spec: { accepted: false } });
    expect(survivors().length).toBeGreaterThan(8);
    process.kill(child.pid, "SIGTERM");
    await endsWith(child, 0, dir);
  });

  test("reopening keeps disks and claims, adds a machine, and leaves the user's Server alone", async () => {
    await open(4);
    expect(child.output()).toContain("4 of 4 machines are Provisioned");
    expect(firstThree.map(diskOf)).toEqual(before.disks);
    expect((await claimUids()).slice(0, 3)).toEqual(before.claims);
    expect(await kube.get(servers, "mine")).toMatchObject({ spec: { accepted: false }, metadata: { generation: 1 } });

    const { spec } = (await kube.get(environments, "default"))!;
    expect(await (await fetch(spec.kernel!.url!)).text()).toContain("stand-in");
  });

  test("the new run's link works, and the earlier one's does not", async () => {
    expect(await mayAccept(signInToken())).toBe("yes\n");
    await expect(mayAccept(firstToken)).rejects.toThrow(/logged in|credentials/);
  });

  test("a machine that the user releases is wiped, and not claimed again", async () => {
    await kube.delete(serverClaims, { namespace: "default", name: "demo-03" });
    await eventually(async () => expect((await serverOf("demo-03")).status?.phase).toBe("Available"), patient);
    expect(diskOf("demo-03")).toBe("blank");
    expect(await claimUids()).toHaveLength(3);

    await kube.patch(servers, await serverOf("demo-04"), { spec: { accepted: false } });
    process.kill(child.pid, "SIGINT");
    await endsWith(child, 0, dir);
  });

  test("--exit releases every machine, and exits with 0 once their disks are blank", async () => {
    child = demo(dir, "--machines", "3", "--exit");
    await endsWith(child, 0, dir);
    expect(child.output()).toContain("3 of 3 machines are Available");
    expect(firstThree.map(diskOf)).toEqual(["blank", "blank", "blank"]);
    expect(diskOf("demo-04")).not.toBe("blank");
  });

  test("--exit names a machine that cannot come back, with its Ready condition, without waiting", async () => {
    child = demo(dir, "--machines", "4", "--exit", "--timeout", "1h");
    await endsWith(child, 1, dir);
    expect(child.output()).toMatch(
      /1 machine is stuck:\n {2}demo-04 \(Server \S+\) is Held, Ready=False \(NotAccepted\)/,
    );
    expect(diskOf("demo-04")).not.toBe("blank");
  });
});

describe("a run that does not get far", () => {
  const dir = join(home, "short");

  test("SIGTERM during the start leaves nothing, not even an earlier run's stack.json", async () => {
    const first = demo(dir, "--exit");
    await says(first, "Starting Kubernetes");
    process.kill(first.pid, "SIGTERM");
    await endsWith(first, 143, dir);

    writeFileSync(join(dir, "stack.json"), "{}");
    const second = demo(dir);
    await says(second, "Starting controller");
    process.kill(second.pid, "SIGTERM");
    await endsWith(second, 0, dir);
  });

  test("even SIGKILL leaves no process, and the tests below can reopen the folder", async () => {
    const child = demo(dir);
    await says(child, "Installing Ingot's kinds");
    await child.stop({ grace: 0 });
    await eventually(() => expect(survivors()).toEqual([]));
  });

  test("a flag that a service rejects stops the start, in that service's words", async () => {
    const child = demo(dir, "--set", "power-service.ipmi-pxe-method=floppy");
    await endsWith(child, 1, dir);
    expect(child.output()).toMatch(/ingot-power-service: .*ipmi-pxe-method/);
  });

  test("a machine that makes no progress is named after the time-out", async () => {
    const child = demo(dir, "--machines=1", "--exit", "--timeout=1s", "--set", "boot-service.disable-dhcp-proxy=true");
    await endsWith(child, 1, dir);
    expect(child.output()).toMatch(/1 machine is stuck:\n {2}demo-01 \(UUID \S+\) has no Server/);
  });

  test.each([
    [["--machines", "-1"], "whole number from 0 to"],
    [["--set", "dns.port=1"], "The services are controller, agent-api"],
    [["--set", "controller"], "SERVICE.FLAG=VALUE"],
    [["--timeout", "5"], "duration with a unit"],
    [["--machnes", "1"], "Did you mean --machines"],
  ])("%j is refused", async (args, message) => {
    expect(await run(["demo", "--dir", dir, ...args])).toEqual({
      code: 2,
      out: "",
      err: expect.stringContaining(message),
    });
  });
});
