import { mkdir, readFile, writeFile } from "node:fs/promises";
import { createServer } from "node:https";
import { once } from "node:events";
import { join } from "node:path";
import { crds } from "@ingot/api";
import { eventually, reservePort, startKubernetes, startProcess } from "@ingot/local-cluster";
import { createTlsIdentity } from "@ingot/pki";
import { type ServiceName as Service, serviceNames } from "@ingot/stack";
import { beforeAll, expect, test } from "@jest/globals";
import { imagesDir } from "../src/lab/cluster/images.ts";
import { command } from "../src/lab/command.ts";
import { labContext } from "../src/lab/context.ts";
import { makeTunDevice } from "../src/lab/talos-peer.ts";

const NODE = "/usr/local/bin/node";
const NODE_NET = "/usr/local/bin/node-net";
const WITH_NET_ADMIN = ["/usr/bin/setpriv", "--inh-caps=+net_admin", "--ambient-caps=+net_admin"];
const WIREGUARD_PROGRAMS = ["ip", "setpriv", "wg", "wireguard-go"].map((name) => `/usr/bin/${name}`);

interface Image {
  root: string;
  layers: string[];
  config: { User: string; Entrypoint: string[]; Env: string[] };
}

const { dir } = labContext();
/** Every container's /run, and the only place where it can write. */
const volume = join(dir, "volume");
const images = {} as Record<Service, Image>;

/** Unpacks a docker-archive, and mounts it read-only as a container runtime would. */
async function unpack(service: Service): Promise<Image> {
  const archive = join(imagesDir(), `${service}.tar`);
  const json = async (name: string): Promise<unknown> => JSON.parse(await command("tar", ["-xOf", archive, name]));
  const [{ Config, Layers: layers }] = (await json("manifest.json")) as [{ Config: string; Layers: string[] }];
  const root = join(dir, service);
  for (const folder of ["proc", "run", "dev/net", "var/run/wireguard"])
    await mkdir(join(root, folder), { recursive: true });
  const extract = 'tar -xOf "$1" "$2" | tar -x --xattrs --xattrs-include="*" -C "$3"';
  for (const layer of layers) await command("sh", ["-c", extract, "sh", archive, layer, root]);
  await writeFile(join(root, "etc/hosts"), "127.0.0.1 mirror.test\n");
  await makeTunDevice(join(root, "dev/net/tun"));
  await command("mknod", ["--mode=666", join(root, "dev/null"), "c", "1", "3"]);
  await command("mount", ["--bind", root, root]);
  await command("mount", ["-o", "remount,bind,ro,suid", root]);
  await command("mount", ["-t", "proc", "proc", join(root, "proc")]);
  await command("mount", ["--bind", volume, join(root, "run")]);
  await command("mount", ["--bind", volume, join(root, "var/run/wireguard")]);
  return { root, layers, ...((await json(Config)) as Pick<Image, "config">) };
}

/** The arguments of `env` that run a command in an image, as its user and with its variables. */
function inside(service: Service, args: string[], variables: string[] = []): string[] {
  const { root, config } = images[service];
  return ["-i", ...config.Env, ...variables, "/usr/sbin/chroot", `--userspec=${config.User}`, root, ...args];
}

beforeAll(async () => {
  await command("install", ["-d", "-o", "65532", volume]);
  for (const service of serviceNames) images[service] = await unpack(service);
});

test("the images share their first layer, run as nobody special, and hold no program that they do not run", async () => {
  expect(new Set(serviceNames.map((service) => images[service].layers[0])).size).toBe(1);
  for (const service of serviceNames) {
    const { root, config } = images[service];
    expect(config).toMatchObject({ User: "65532:65532", Entrypoint: [NODE, "/app/main.js"] });
    const programs = await command("find", [root, "-xdev", "-type", "f", "-perm", "/111", "-printf", "/%P\n"]);
    expect(programs.trim().split("\n").sort()).toEqual([
      "/lib64/ld-linux-x86-64.so.2",
      ...(service === "link-service" ? WIREGUARD_PROGRAMS : []),
      ...(service === "addon-service" ? ["/usr/bin/helm", "/usr/bin/kustomize"] : []),
      NODE,
      ...(service === "boot-service" ? [NODE_NET] : []),
    ]);
  }
});

test("only node-net may listen on a low port", async () => {
  const listen = ["-e", 'net.createServer().listen(80, "127.0.0.1", () => process.exit())'];
  await expect(command("env", inside("boot-service", [NODE, ...listen]))).rejects.toThrow("EACCES");
  await expect(command("env", inside("boot-service", [NODE_NET, ...listen]))).resolves.toBe("");
});

test.each<[Service, string[]]>([
  ["boot-service", [NODE]],
  ["boot-service", [NODE_NET]],
  ["link-service", [...WITH_NET_ADMIN, NODE]],
])("in %s, %j resolves names, and honours NODE_EXTRA_CA_CERTS and its like", async (service, node) => {
  const identity = await createTlsIdentity({ commonName: "mirror", hosts: ["mirror.test"] });
  await writeFile(join(volume, "ca.crt"), identity.cert);
  const port = await reservePort();
  await using server = createServer(identity, (_, response) => response.end("trusted")).listen(port, "127.0.0.1");
  await once(server, "listening");

  const script = `const text = await (await fetch("https://mirror.test:${port}")).text();
    console.log(text, process.title, process.env.HTTPS_PROXY, os.userInfo().username);`;
  const variables = ["NODE_OPTIONS=--title=titled", "HTTPS_PROXY=seen"];
  const run = (more: string[]): Promise<string> =>
    command("env", inside(service, [...node, "-e", script], [...variables, ...more]));
  expect(await run(["NODE_EXTRA_CA_CERTS=/run/ca.crt"])).toBe("trusted titled seen ingot\n");
  await expect(run([])).rejects.toThrow("self-signed certificate");
});

test("every service gets ready on a read-only root, where one capability each binds DHCP to a link and makes the tunnel", async () => {
  await command("ip", ["link", "add", "rack", "up", "type", "veth", "peer", "name", "rack-far"]);
  await command("ip", ["link", "set", "rack-far", "up"]);
  await command("ip", ["address", "add", "10.1.0.1/24", "dev", "rack"]);
  await using cluster = await startKubernetes();
  await cluster.applyCrds(crds);
  await cluster.run(["create", "namespace", "ingot-system"]);
  await writeFile(join(volume, "kubeconfig"), await cluster.run(["config", "view", "--raw", "--flatten"]));

  const programs: Partial<Record<Service, string[]>> = {
    "boot-service": [NODE_NET, "/app/main.js", "--api-endpoint=10.1.0.1", "--cache-dir=/run/cache"],
    "link-service": [...WITH_NET_ADMIN, NODE, "/app/main.js", "--api-endpoint=10.1.0.1"],
  };
  const capabilities: Partial<Record<Service, string>> = { "boot-service": "400", "link-service": "1000" };
  await using running = new AsyncDisposableStack();
  const started = [];
  for (const service of serviceNames) {
    const health = `127.0.0.1:${await reservePort()}`;
    const program = programs[service] ?? images[service].config.Entrypoint;
    const args = inside(service, [...program, "--kubeconfig=/run/kubeconfig", `--health-addr=${health}`]);
    const { pid } = running.use(
      startProcess({ name: service, command: "env", args, log: join(dir, `${service}.log`) }),
    );
    started.push({ service, health, pid });
  }
  for (const { service, health, pid } of started) {
    await eventually(async () =>
      expect([service, (await fetch(`http://${health}/readyz`)).ok]).toEqual([service, true]),
    );
    const status = await readFile(`/proc/${pid}/status`, "utf8");
    expect(status).toMatch(/^Uid:\t65532\t65532/m);
    expect(status).toMatch(new RegExp(`^CapEff:\t0+${capabilities[service] ?? ""}$`, "m"));
  }

  expect(await (await fetch("http://127.0.0.1:8088/")).text()).toContain("<script ");
  await eventually(async () => expect(await command("ss", ["-Hlnt"])).toMatch(/\[fd[\da-f:]+3::1\]:4002 /));
  expect(await command("ss", ["-Hlnu"])).toContain(":51821 ");
  await eventually(async () => expect(await command("ss", ["-Hlnu"])).toContain("%rack:67 "));
  for (const path of [
    "tftp/shimx64.efi",
    "tftp/grubx64.efi",
    "env/agent-amd64/vmlinuz",
    "env/agent-amd64/initramfs.xz",
  ]) {
    expect((await fetch(`http://10.1.0.1:8081/${path}`, { method: "HEAD" })).status).toBe(200);
  }
  await command("curl", ["--silent", "--output", join(dir, "snp.efi"), "tftp://10.1.0.1/snp.efi"]);
  const shipped = await readFile(join(images["boot-service"].root, "usr/share/ingot/ipxe/snponly.efi"));
  const served = await readFile(join(dir, "snp.efi"));
  expect(served.length).toBeGreaterThan(shipped.length);
  expect(served.toString("latin1", shipped.length)).toContain("http://10.1.0.1:8081/ipxe?uuid=");
});
