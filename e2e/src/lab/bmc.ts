import { once } from "node:events";
import { mkdir, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { findProgram, reservePort, startProcess } from "@ingot/local-cluster";
import { command } from "./command.ts";

export interface Chassis {
  isOn(): boolean;
  powerOn(): void;
  /** Cuts the power, with no shutdown. */
  powerOff(): Promise<void>;
  bootsNext(): "network" | "disk";
  /** Holds for one power-on. */
  bootNext(device: "network" | "disk"): void;
}

interface Login {
  user: string;
  password: string;
}

export interface LabBmc extends AsyncDisposable {
  address: string;
  /** The loopback port on which QEMU passes on in-band requests. */
  hostPort: number;
  /** What it has been told to do, such as "boot pxe", "power 1" and "power 0". */
  readonly orders: readonly string[];
  /** Runs ipmitool against it over the LAN, as the factory's administrator unless `login` is given. */
  ipmitool(args: string[], login?: Login): Promise<string>;
}

const FACTORY_LOGIN: Login = { user: "admin", password: "factory" };

/** OpenIPMI's ipmi_sim on port 623 of `address`. It knows only cipher suites up to 3. */
export async function startBmc(dir: string, address: string, chassis: Chassis): Promise<LabBmc> {
  const orders: string[] = [];
  const lan: Partial<Record<string, string>> = {
    ip_addr: address,
    ip_addr_src: "static",
    subnet_mask: "255.255.255.0",
    mac_addr: "02:00:00:00:00:00",
    default_gw_mac_addr: "00:00:00:00:00:00",
    backup_gw_mac_addr: "00:00:00:00:00:00",
  };

  function valueOf(name: string): string {
    if (name === "power") return chassis.isOn() ? "1" : "0";
    if (name === "boot") return chassis.bootsNext() === "network" ? "pxe" : "default";
    return lan[name] ?? "0.0.0.0";
  }

  /** ipmi_sim asks a program, as "get NAME..." or "set NAME VALUE". Ours passes the words on to this function. */
  async function answer([verb, ...words]: string[]): Promise<string> {
    if (verb === "get") return words.map((name) => `${name}:${valueOf(name)}\n`).join("");
    const order = words.join(" ");
    orders.push(order);
    if (words[0] === "boot") chassis.bootNext(words[1] === "pxe" ? "network" : "disk");
    if (["power 0", "shutdown 1", "reset 1"].includes(order)) await chassis.powerOff();
    if (["power 1", "reset 1"].includes(order)) chassis.powerOn();
    return "";
  }

  const control = createServer((request, response) => {
    text(request)
      .then((line) => answer(line.split(" ")))
      .then((reply) => response.end(reply))
      .catch(() => response.writeHead(500).end());
  });
  const [controlPort, hostPort] = [await reservePort(), await reservePort()];
  await once(control.listen(controlPort, "127.0.0.1"), "listening");

  const program = join(dir, "control");
  const relay = `#!/bin/sh\nexec '${await findProgram("curl")}' -sf --data-raw "$*" http://127.0.0.1:${controlPort}\n`;
  await mkdir(dir, { recursive: true });
  await writeFile(program, relay, { mode: 0o755 });
  await writeFile(join(dir, "lan.conf"), lanConfig(address, hostPort, program));
  await writeFile(join(dir, "bmc.emu"), CONTROLLER);
  const simulator = startProcess({
    name: "ipmi_sim",
    command: await findProgram("ipmi_sim"),
    args: ["-c", join(dir, "lan.conf"), "-f", join(dir, "bmc.emu"), "-s", dir, "-n"],
    log: join(dir, "ipmi_sim.log"),
  });

  const tool = await findProgram("ipmitool");
  const ipmitool: LabBmc["ipmitool"] = (args, { user, password } = FACTORY_LOGIN) =>
    command(tool, ["-I", "lanplus", "-C", "3", "-H", address, "-U", user, "-E", ...args], { IPMI_PASSWORD: password });
  await simulator.ready(() => ipmitool(["power", "status"]));

  return {
    address,
    hostPort,
    orders,
    ipmitool,
    async [Symbol.asyncDispose]() {
      await simulator.stop();
      await control[Symbol.asyncDispose]();
    },
  };
}

const CONTROLLER = `mc_setbmc 0x20
mc_add 0x20 0 no-device-sdrs 0x23 9 8 0x9f 0x1291 0xf02 persist_sdr
sel_enable 0x20 1000 0x0a
mc_enable 0x20
`;

// Without a guid, it opens no IPMI 2.0 session.
const lanConfig = (address: string, hostPort: number, program: string): string => `name "bmc"
set_working_mc 0x20
startlan 1
  addr ${address} 623
  priv_limit admin
  allowed_auths_admin md5
  guid a123456789abcdefa123456789abcdef
  lan_config_program "${program}"
endlan
chassis_control "${program}"
serial 15 127.0.0.1 ${hostPort} codec VM
user 2 true "${FACTORY_LOGIN.user}" "${FACTORY_LOGIN.password}" admin 10 md5
`;
