import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { cacheDir, installOnce, reservePort, runTool, startProcess } from "@ingot/local-cluster";
import { command } from "./command.ts";

export const SUSHY_PACKAGES = ["python3-venv", "openssl"];

const VERSION = "2.2.0";
const home = (): string => join(cacheDir(), `sushy-tools-${VERSION}`);
// The scripts of a virtual environment break when its folder is renamed, but its interpreter does not.
const pythonIn = (dir: string): string => join(dir, "bin/python");

export async function installSushyTools(): Promise<void> {
  await installOnce(home(), `sushy-tools ${VERSION}`, async (dir) => {
    await runTool("/usr/bin/python3", ["-m", "venv", dir]);
    await runTool(pythonIn(dir), ["-m", "pip", "install", "--only-binary=:all:", `sushy-tools==${VERSION}`]);
  });
}

export interface FakeSystem {
  uuid: string;
  mac: string;
  isOn: boolean;
}

export interface Sushy extends AsyncDisposable {
  endpoint: string;
  user: string;
  password: string;
  /** As PEM. It signed the server's certificate. */
  ca: string;
  /** Of the server's certificate, as openssl prints it. */
  fingerprint: string;
  /** Reads a resource with curl, so that no check rests on the driver. */
  show(path: string): Promise<unknown>;
}

/** OpenStack's Redfish emulator with machines that exist only in its memory, behind TLS and a password. */
export async function startSushy(dir: string, systems: FakeSystem[]): Promise<Sushy> {
  const [user, password] = ["admin", "correct-horse"];
  const file = (name: string): string => join(dir, name);
  const newCertificate = (name: string, ...more: string[]): Promise<string> =>
    command("openssl", [
      ...["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", `/CN=${name}`],
      ...["-keyout", file(`${name}.key`), "-out", file(`${name}.pem`), ...more],
    ]);
  await newCertificate("ca");
  await newCertificate(
    "bmc",
    "-CA",
    file("ca.pem"),
    "-CAkey",
    file("ca.key"),
    "-addext",
    "subjectAltName=IP:127.0.0.1",
  );

  const python = pythonIn(home());
  const hash = "import bcrypt, sys; print(bcrypt.hashpw(sys.argv[1].encode(), bcrypt.gensalt(4)).decode())";
  await writeFile(file("users"), `${user}:${await command(python, ["-c", hash, password])}`);
  const port = await reservePort();
  const settings = {
    LISTEN_IP: "127.0.0.1",
    LISTEN_PORT: port,
    SSL_CERT: file("bmc.pem"),
    SSL_KEY: file("bmc.key"),
    AUTH_FILE: file("users"),
    STATE_DIR: file("state"),
    FAKE_SYSTEMS: systems.map(({ uuid, mac, isOn }) => ({
      uuid,
      name: `machine-${uuid}`,
      power_state: isOn ? "On" : "Off",
      nics: [{ mac }],
    })),
  };
  const lines = Object.entries(settings).map(([name, value]) => `SUSHY_EMULATOR_${name} = ${JSON.stringify(value)}\n`);
  await writeFile(file("sushy.conf"), lines.join(""));

  const endpoint = `https://127.0.0.1:${port}`;
  const show = async (path: string): Promise<unknown> =>
    JSON.parse(
      await command("curl", ["-fsS", "--cacert", file("ca.pem"), "-u", `${user}:${password}`, endpoint + path]),
    );
  const args = ["-m", "sushy_tools.emulator.main", "--fake", "--config", file("sushy.conf")];
  await using undo = new AsyncDisposableStack();
  const emulator = undo.use(startProcess({ name: "sushy-tools", command: python, args, log: file("sushy.log") }));
  await emulator.ready(() => show("/redfish/v1/Systems"));

  const printed = await command("openssl", ["x509", "-in", file("bmc.pem"), "-noout", "-fingerprint", "-sha256"]);
  const ca = await command("openssl", ["x509", "-in", file("ca.pem")]);
  const parts = undo.move();
  const fingerprint = printed.slice(printed.indexOf("=") + 1).trim();
  return { endpoint, user, password, ca, fingerprint, show, [Symbol.asyncDispose]: () => parts.disposeAsync() };
}
