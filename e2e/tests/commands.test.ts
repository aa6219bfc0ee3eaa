import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { images, serverClaims, serverClasses, servers } from "@ingot/api";
import { rawImage, sha256 } from "@ingot/disk-image/testing";
import { openTimeline, type StepReport } from "@ingot/events";
import { secretData, secrets, secretText } from "@ingot/kube";
import { eventually } from "@ingot/local-cluster";
import { Step } from "@ingot/proto";
import type { Machine } from "@ingot/simulator";
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { parse, stringify } from "yaml";
import { configFile, ingot, ingotCommand, ingotSucceeds, isBlank, isIn, Site, startOrigin } from "../src/site/index.ts";

const parts = new AsyncDisposableStack();
let site: Site;
let kubeconfig: string;
let bin: string;

const hostile = "evil\u001b[2J\u009b31m\u202e$(touch pwned)\nforged";
const plainText = /^[\n -~]*$/;

beforeAll(async () => {
  site = parts.use(await Site.open());
  ({ kubeconfig } = site.stack.kubernetes);
  bin = join(site.stack.dir, "bin");
  await mkdir(bin);
  await writeFile(join(bin, "ingot"), `#!/bin/sh\nexec '${ingotCommand.join("' '")}' "$@"\n`, { mode: 0o755 });
});

afterAll(() => parts.disposeAsync());

const run = (...args: string[]) => ingot(kubeconfig, ...args);
const succeeds = (...args: string[]) => ingotSucceeds(kubeconfig, ...args);
const fails = (message: string, code = 1) => ({ code, stderr: expect.stringContaining(message) });
const label = (machine: Machine, rack: string) => site.edit(machine, { metadata: { labels: { rack } } });

/** Runs a line of bash, with `ingot` and the real kubectl on PATH. A terminal also shows stderr. */
function shell(line: string, { terminal = false } = {}) {
  const PATH = [bin, dirname(site.stack.kubernetes.kubectl), process.env.PATH].join(":");
  const env = { PATH, KUBECONFIG: kubeconfig, HOME: site.stack.dir, SHELL: "/bin/bash" };
  const [command, args] = terminal ? ["script", ["-qec", line, "/dev/null"]] : ["bash", ["-o", "pipefail", "-c", line]];
  const child = spawn(command, args, { env, cwd: site.stack.dir });
  const seen = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const)
    child[name].setEncoding("utf8").on("data", (text) => (seen[name] += text));
  const ended = once(child, "close").then(([code]) => ({ code, ...seen }));
  parts.defer(() => void child.kill());
  return {
    seen,
    ended,
    stop: () => child.kill(),
    type: (keys: string) => child.stdin.write(keys),
    shows: (text: string | RegExp) => eventually(() => expect(seen.stdout + seen.stderr).toMatch(text)),
  };
}

async function publish(...reports: StepReport[]): Promise<void> {
  const timeline = openTimeline({ url: site.stack.nats.url, source: "test", log: site.kube.log });
  for (const report of reports) timeline.publish(report);
  await eventually(() => expect(timeline.counts().published).toBe(reports.length));
  await timeline.stop();
}

async function file(name: string, text: string): Promise<string> {
  const path = join(site.stack.dir, name);
  await writeFile(path, text);
  return path;
}

/** The administrator's kubeconfig, with another token or namespace. */
async function kubeconfigWith(name: string, { token, namespace }: { token?: string; namespace?: string }) {
  const config = parse(await readFile(kubeconfig, "utf8"));
  if (token) config.users[0].user = { token };
  config.contexts[0].context.namespace = namespace;
  return file(name, stringify(config));
}

test("an empty fleet says what to do next", async () => {
  expect(await run("servers")).toEqual({ code: 0, stdout: "", stderr: expect.stringContaining("Boot a machine") });
  expect(JSON.parse(await succeeds("servers", "-o=json"))).toEqual({ apiVersion: "v1", kind: "List", items: [] });
});

describe("one machine's life", () => {
  let machine: Machine;
  let name: string;

  beforeAll(async () => {
    machine = await site.discovered({ hostname: "first", system: { serialNumber: "SN-0001" } });
    name = (await label(machine, "r1")).metadata.name;
    await site.kubectl("create", "namespace", "team");
  });

  test("it is found by its name, serial number, hostname or MAC", async () => {
    const mac = machine.macs[0]!.replaceAll(":", "-").toUpperCase();
    for (const word of [`server/${name.toUpperCase()}`, "sn-0001", "first", mac]) {
      expect(await succeeds("servers", word, "-o", "name")).toBe(`server/${name}\n`);
    }
    expect(await run("servers", "nobody", name, "--no-headers")).toMatchObject({
      ...fails('There is no Server "nobody"'),
      stdout: expect.stringMatching(new RegExp(`^${name} +Discovered +NotAccepted .* first +SN-0001\n$`)),
    });
    const { spec } = await site.server(machine);
    expect(parse(await succeeds("servers", name, "-o", "yaml"), { version: "1.1" }).spec).toEqual(spec);
  });

  test("nothing accepts it but a clear yes", async () => {
    expect(await run("accept", "-l", "rack=r1")).toMatchObject(fails("Add --yes"));
    expect(await run("accept", "first")).toMatchObject(fails("a hostname may have passed to another machine"));
    const [{ address }] = (await site.server(machine)).status!.addresses! as [{ type: string; address: string }];
    expect(await run("accept", address)).toMatchObject(fails("an address may have passed to another machine"));
    expect(await run("accept", name, "\u2013dry-run")).toMatchObject(fails("plain dashes", 2));
    expect(await run("accept", name, "--context", "--dry-run")).toMatchObject(fails("That is an option", 2));
    expect(await run("accept", "-l", "", "--yes")).toMatchObject(fails("Give a label selector", 2));
    expect(await run("accept", "--yes")).toMatchObject(fails("give at least one name", 2));
    expect(await run("accept", "-l", "rack=r9", "--yes")).toMatchObject(fails("No Server has the labels"));
    expect(await succeeds("accept", name, "--dry-run")).toBe(`server/${name} accepted (dry run)\n`);
    const asked = shell(`ingot accept ${name}`, { terminal: true });
    await asked.shows(new RegExp(`WIPES[^]*${name} \\(first, .*serial SN-0001\\)[^]*Go on, in context \\S+\\?`));
    asked.type("\n");
    expect((await asked.ended).code).toBe(1);
    expect((await site.server(machine)).spec.accepted).toBe(false);
  });

  test("--watch and logs -f follow it to Available", async () => {
    const [watch, logs] = [shell("exec ingot servers -l rack=r1 -w"), shell(`exec ingot logs ${name} -f`)];
    await Promise.all([watch.shows("NotAccepted"), logs.shows("agent    Registered")]);
    const asked = shell(`ingot accept SN-0001`, { terminal: true });
    await asked.shows("Go on");
    asked.type("y\n");
    expect((await asked.ended).code).toBe(0);

    await Promise.all([watch.shows(/^NAME[^]* Wiping [^]* Available +Clean/), logs.shows(/Wipe started[^]*Wiped/)]);
    for (const each of [watch, logs]) each.stop();
    expect(await isBlank(machine)).toBe(true);
    expect(await succeeds("accept", "-l", "rack=r1")).toBe(`server/${name} already accepted\n`);
  });

  test("a Server's name claims that server, and an address is no MAC", async () => {
    const draft = ["--user-data", await file("draft.yaml", "role: web\n"), "--dry-run=client", "-o", "json"];
    const { spec } = JSON.parse(await succeeds("claim", name, ...draft));
    expect([spec.serverRef, spec.serverClassRef]).toEqual([{ name }, undefined]);
    expect(await run("why", "198.151.100.101", "-o", "wide")).toMatchObject(fails("There is no Server"));
  });

  test("a yes given for a claim with no server does not wipe the one that it has got since", async () => {
    expect(JSON.parse(await succeeds("cordon", name, "-o", "json")).spec.cordoned).toBe(true);
    await succeeds("claim", "late", "--user-data", join(site.stack.dir, "draft.yaml"), "--wait=false");
    const asked = shell("ingot release late", { terminal: true });
    await asked.shows(/no server yet[^]*Go on/);
    expect(await succeeds("uncordon", name, "-o", "name")).toBe(`server/${name}\n`);
    await site.reaches(machine, "Provisioned");
    asked.type("y\n");
    expect(await asked.ended).toMatchObject({ code: 1, stdout: expect.stringContaining("changed since it was shown") });
    expect(await run("release", "sn-0001", "--yes")).toMatchObject(fails("ingot release late -n default"));
    expect(await run("release", "default/late", "-n", "team")).toMatchObject(fails("Give one of the two"));
    expect(await succeeds("release", "default/late", "late")).toBe(`serverclaim/late released server/${name}\n`);
    await site.reaches(machine, "Available", "Clean");
  });

  test("export writes a new file, and never over one", async () => {
    const path = join(site.stack.dir, "inventory.json");
    await succeeds("export", path);
    expect(await run("export", path, "-o", "csv")).toMatchObject(fails("it exists"));
    expect(JSON.parse(await readFile(path, "utf8"))).toMatchObject([{ name, serial: "SN-0001" }]);
  });

  test("a claim with a mistake makes nothing", async () => {
    const config = await file("config.yaml", "role: web\n");
    const privateKey = await file("id", "-----BEGIN OPENSSH PRIVATE KEY-----\nsecret\n");
    const cases: [string[], string][] = [
      [[], "--user-data FILE"],
      [["--class=nothing", "--user-data", config], "there is no ServerClass nothing"],
      [["--server=nobody", "--user-data", config], 'There is no Server "nobody"'],
      [["--ssh-key", privateKey], "line 1 is no public key"],
      [["--user-data", await file("large", "x".repeat(2 ** 20 + 1))], "over 1 MiB"],
    ];
    for (const [args, message] of cases) expect(await run("claim", "web", ...args)).toMatchObject(fails(message));
    expect(await site.kube.list(serverClaims)).toEqual([]);
  });

  test("a claim says why it waits, and goes on once the server is uncordoned", async () => {
    const inTeam = await kubeconfigWith("team", { namespace: "team" });
    const claim = ["claim", "web", "--user-data", join(site.stack.dir, "config.yaml")];
    expect(await succeeds("cordon", "-l", "rack=r1")).toBe(`server/${name} cordoned\n`);
    const late = await run("--kubeconfig", inTeam, ...claim, "--timeout=2s");
    expect(late).toMatchObject({ ...fails("still stands"), stdout: "serverclaim/web created\n" });

    const again = shell(`ingot -n team ${claim.join(" ")}`);
    await again.shows(/is stuck[^]*1 cordoned/);
    expect(JSON.parse(await succeeds("why", "web", "-n", "team", "-o", "json"))).toMatchObject({
      ...{ kind: "ServerClaim", namespace: "team", standing: "stuck", step: "Allocation" },
      reason: "NoServerAvailable",
    });
    expect(await run("why", "claim/web")).toMatchObject(fails("add -n team"));
    await succeeds("uncordon", name);
    expect(await again.ended).toMatchObject({ code: 0, stdout: expect.stringContaining(`ready on server/${name}`) });

    const { spec, metadata } = (await site.kube.get(serverClaims, { namespace: "team", name: "web" }))!;
    const secret = await site.kube.get(secrets, { namespace: "team", name: spec.configSecretRef!.name });
    expect([secretText(secret, "value"), secret?.metadata.ownerReferences?.[0]?.uid]).toEqual([
      "role: web\n",
      metadata.uid,
    ]);
    const other = ["claim", "web", "-n", "team", "--user-data", await file("other.yaml", "role: db\n")];
    expect(await run(...other)).toMatchObject(fails("exists with another config"));
  });

  test("in use, it is switched off only with --yes, and the command waits for that", async () => {
    await isIn(machine, "running");
    expect(await run("power", name, "off")).toMatchObject(fails("IN USE by team/web"));
    expect(machine.state).toBe("running");
    expect(await succeeds("power", name, "off", "--yes")).toBe(`server/${name} powered off\n`);
    expect(machine.state).toBe("off");
    expect(await succeeds("power", "on", "-l", "rack=r1")).toBe(`server/${name} powered on\n`);
    expect(await succeeds("power", name, "status")).toBe(`server/${name} on\n`);
    expect(await run("power", name, "sideways")).toMatchObject(fails("on, off, cycle", 2));
  });

  test("a reader is refused, with the API server's reason and a remedy", async () => {
    const token = await site.stack.tokenFor({ name: "reader", roles: ["ingot-viewer"] });
    const reader = await kubeconfigWith("reader", { token, namespace: "team" });
    await eventually(async () => expect(await ingotSucceeds(reader, "servers")).toContain(name));
    for (const args of [
      ["cordon", name],
      ["power", name, "cycle", "-y"],
      ["release", "web"],
    ]) {
      const stderr = expect.stringMatching(/is forbidden: User .*reader" cannot .*Ask for a role/);
      expect(await ingot(reader, ...args)).toEqual({ code: 1, stdout: "", stderr });
    }
    const rules = [{ apiGroups: [servers.group], resources: ["servers"], verbs: ["get"] }];
    const narrow = await kubeconfigWith("narrow", { token: await site.stack.tokenFor({ name: "narrow", rules }) });
    await eventually(async () => expect(await ingotSucceeds(narrow, "why", name)).toMatch(/is not stuck[^]*Not read/));
    expect(await ingot(await kubeconfigWith("stranger", { token: "x" }), "servers", "-w")).toMatchObject(
      fails("Renew it"),
    );
  });

  test("a claim whose Secret may not be made is taken back", async () => {
    const rules = [{ apiGroups: ["ingot.dev"], resources: ["serverclaims"], verbs: ["get", "create", "delete"] }];
    const tenant = await kubeconfigWith("tenant", { token: await site.stack.tokenFor({ name: "tenant", rules }) });
    await eventually(async () => {
      const outcome = await ingot(tenant, "claim", "half", "--user-data", join(site.stack.dir, "config.yaml"));
      expect(outcome).toMatchObject(fails("Cannot create secrets"));
    });
    await eventually(async () => expect(await site.kube.list(serverClaims, { namespace: "default" })).toEqual([]));
  });

  test("bash completes commands, flags and names", async () => {
    const completed = async (line: string): Promise<string[]> => {
      const word = /[^ =]*$/.exec(line)![0];
      const ask = `COMP_LINE='${line}' COMP_POINT=${line.length} _ingot_complete ingot '${word}'`;
      const { stdout } = await shell(`source <(ingot completion bash); ${ask}; echo "\${COMPREPLY[*]}"`).ended;
      return stdout.trim().split(" ");
    };
    expect(await completed("ingot cl")).toEqual(["claim"]);
    expect(await completed("ingot servers --wa")).toEqual(["--watch"]);
    expect(await completed("ingot servers --output=y")).toEqual(["yaml"]);
    expect(await completed("ingot -n team why ")).toEqual([name, "claim/web"]);
    expect(await completed(`ingot power ${name} cy`)).toEqual(["cycle"]);
    expect(await completed("ingot release --namespace=team ")).toEqual(["web"]);
    expect(await completed("ingot --context missing accept ")).toEqual([""]);
  });

  test("release names the server, asks, and has it wiped", async () => {
    expect(await run("release", name)).toMatchObject(fails("belongs to team/web"));
    expect(await run("release", "-n", "team", "-l", "!x")).toMatchObject(fails("Add --yes"));
    await site.kubectl("-n", "team", "annotate", "serverclaim", "web", "ingot.dev/paused=");
    expect(await run("release", "web", "-n", "team")).toMatchObject(fails("It is paused"));
    await site.kubectl("-n", "team", "annotate", "serverclaim", "web", "ingot.dev/paused-");

    const asked = shell("ingot release web -n team", { terminal: true });
    await asked.shows(new RegExp(`WIPES[^]*team/web: server ${name}[^]*Go on`));
    asked.type("yes\n");
    expect((await asked.ended).code).toBe(0);
    expect(await site.kube.list(serverClaims)).toEqual([]);
    await site.reaches(machine, "Available");
    expect(await isBlank(machine)).toBe(true);
  });

  test("a yes given for a free server does not switch it off once it is claimed", async () => {
    const asked = shell(`ingot power ${name} off`, { terminal: true });
    await asked.shows("Go on");
    const claim = await site.claimMachine(machine);
    await site.runs(machine, claim);
    asked.type("y\n");
    expect(await asked.ended).toMatchObject({ code: 1, stdout: expect.stringContaining("somebody's system") });
    expect(machine.state).toBe("running");
    await succeeds("release", claim.metadata.name);
    await site.reaches(machine, "Available", "Clean");
  });

  test("with a wrong BMC password it shows as stuck, and a power command fails with the cause", async () => {
    const { namespace } = (await site.server(machine)).spec.bmc!.passFrom!.secretKeyRef!;
    await site.kube.create(secrets, {
      metadata: { namespace, name: "wrong" },
      data: secretData({ pass: "guess" }),
    });
    await site.edit(machine, { spec: { bmc: { passFrom: { secretKeyRef: { name: "wrong" } } } } });
    await eventually(async () => expect(await succeeds("servers", "--stuck")).toContain("STUCK:CredentialsRejected"));
    expect(await run("power", name, "on", "--timeout=1s")).toMatchObject(fails("rejected"));
  });
});

test("claim installs an Image with keys and a host name", async () => {
  await using origin = await startOrigin();
  const raw = await rawImage(site.stack.dir);
  const spec = { url: origin.publish(raw), checksum: sha256(raw), format: "raw" } as const;
  await site.kube.create(images, { metadata: { name: "debian" }, spec });
  const machine = await site.available({ disks: [{ sizeBytes: 16 * 2 ** 20 }] });
  await label(machine, "r2");
  await site.kube.create(serverClasses, {
    metadata: { name: "r2" },
    spec: { selector: { matchLabels: { rack: "r2" } } },
  });
  const key = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIHRlc3Q me";

  const flags = ["--class=r2", "--image=debian", "--hostname=db-1", "--root-device=maxSizeGiB=1", "-o=json"];
  const ready = JSON.parse(
    await succeeds("claim", "db", ...flags, "--ssh-key", await file("id.pub", `# mine\n${key}\r\n`)),
  );
  expect(ready.status).toMatchObject({ phase: "Provisioned", serverName: machine.uuid, image: "debian" });
  expect(await configFile(machine, "/meta-data")).toMatch(new RegExp(`db-1[^]*${key}|${key}[^]*db-1`));
});

test("a machine that never fetches its boot file shows as stuck, before any time-out", async () => {
  const machine = await site.available();
  machine.quirks.noDhcp = true;
  await site.claimMachine(machine);
  await site.reaches(machine, "Provisioning", "Booting");
  expect(await succeeds("servers", machine.uuid)).toMatch(/Provisioning +Booting/);

  // What boot-service reports once it has waited in vain.
  await publish({ server: machine.uuid, step: Step.OFFER_NOT_FETCHED, warning: true });
  const watch = shell(`exec ingot servers ${machine.uuid} -w`);
  expect(await succeeds("servers", "--stuck", "-o", "name")).toContain(machine.uuid);
  await watch.shows("STUCK:OfferNotFetched");
  watch.stop();
});

describe("what machines say", () => {
  const twins = ["twin-a", "twin-b"];

  const log = (...lines: string[]) =>
    publish(...lines.map((detail) => ({ server: "twin-a", step: Step.MACHINE_LOG, detail })));

  beforeAll(async () => {
    for (const name of twins) {
      const spec = { accepted: false, hostname: hostile, hardware: { system: { serialNumber: "SAME" } } };
      await site.kube.create(servers, { metadata: { name, labels: { rack: "twins" } }, spec });
    }
    await log("one", hostile, "three");
  });

  test("stays text in every output, and data keeps its value", async () => {
    const commands = ["servers -o wide", "servers -o json", "servers -o yaml", "why", "logs", "logs -o json"];
    for (const command of commands) {
      const printed = await succeeds(...command.split(" "), "twin-a");
      expect([command, printed]).toEqual([command, expect.stringMatching(plainText)]);
      expect(printed).toMatch(/evil.*forged/);
      if (command.startsWith("servers -o") && !command.endsWith("wide"))
        expect(parse(printed).spec.hostname).toBe(hostile);
    }
    expect((await run("accept", "-l", "rack=twins")).stderr).toMatch(plainText);
  });

  test("a serial number that two share names neither", async () => {
    expect(await run("accept", "SAME", "--yes")).toMatchObject(fails("could mean 2 Servers: twin-a, twin-b"));
  });

  test("one failure does not stop the others", async () => {
    expect(await run("cordon", "nobody", "twin-b")).toMatchObject({
      ...fails("nobody"),
      stdout: "server/twin-b cordoned\n",
    });
  });

  test("logs takes --tail and --since", async () => {
    expect(await succeeds("logs", "twin-a", "--tail=1")).toMatch(/^\S+Z +machine +three\n$/);
    expect(await succeeds("logs", "twin-a", "--since=1h")).toContain("one");
    expect(await succeeds("logs", "twin-a", "--since=1ms")).toBe("");
  });

  test("a closed pipe ends --watch quietly, and a full disk is an error", async () => {
    const piped = shell("ingot servers twin-b -w | { head -1; exec <&-; echo closed; }");
    await piped.shows("closed");
    await succeeds("uncordon", "twin-b");
    expect(await piped.ended).toMatchObject({ code: 0, stderr: "" });
    expect(await shell("ingot servers >/dev/full").ended).toMatchObject(fails("Cannot write the output"));
  });

  test("why answers while NATS is away, and logs -f goes on afterwards without repeating itself", async () => {
    const logs = shell("exec ingot logs twin-a -f --tail 1");
    await logs.shows("three");
    await site.stack.nats.stop();
    await logs.shows("Trying again");
    expect(await succeeds("why", "twin-a")).toMatch(/Step: +Acceptance[^]*Not read: .*NATS[^]*Remedy/);
    expect(await succeeds("why", "52-54-00-00-00-01")).toMatch(/No Server has this MAC[^]*Not read/);
    expect(await run("logs", "twin-a")).toMatchObject(fails("the connection was refused"));

    await site.stack.nats.start();
    await log("four");
    await logs.shows("four");
    expect(logs.seen.stdout).toMatch(/^\S+ +machine +three\n\S+ +machine +four\n$/);
  });

  test("Ingot is found in another namespace, and a failed port-forward gives kubectl's reason", async () => {
    await site.kubectl("-n", site.stack.namespace, "delete", "configmap", "ingot-endpoints");
    await site.kubectl("create", "namespace", "metal");
    await site.kubectl(
      "-n",
      "metal",
      "create",
      "configmap",
      "ingot-endpoints",
      "--from-literal=natsUrl=nats://ingot-nats.metal.svc:4222",
    );
    expect(await shell("ingot timeline twin-a").ended).toMatchObject(fails('services "ingot-nats" not found'));
    expect(await run("timeline", "twin-a", "-n", "team")).toMatchObject(
      fails("no ConfigMap ingot-endpoints in namespace team"),
    );
  });
});

test("KUBECONFIG may list missing files and repeat names, as for kubectl", async () => {
  const paths = [join(site.stack.dir, "missing"), kubeconfig, await kubeconfigWith("second", { token: "x" })];
  expect(await ingotSucceeds(paths.join(":"), "servers", "twin-a", "-o", "name")).toBe("server/twin-a\n");
});
