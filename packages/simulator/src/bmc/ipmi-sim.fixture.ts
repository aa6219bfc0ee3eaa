import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { ipmi } from "@ingot/bmc";
import { findProgram, reservePort, startProcess, tempDir } from "@ingot/local-cluster";

export interface IpmiSim extends AsyncDisposable {
  host: string;
  port: number;
  /** What its chassis was told: "on", "off", "shutdown", "lit", "dark", "pxe" and "default". */
  log(): Promise<string[]>;
}

const chassisScript = `#!/bin/sh
cd "$(dirname "$0")"
case "$1 $2 $3" in
  "get power "*) echo "power:$(cat power)" ;;
  "get boot "*) echo "boot:$(cat boot)" ;;
  "set power 1") echo 1 >power; echo on >>log ;;
  "set power 0") echo 0 >power; echo off >>log ;;
  "set shutdown 1") echo shutdown >>log ;;
  "set identify 0 1") echo lit >>log ;;
  "set identify 0 0") echo dark >>log ;;
  "set boot "*) echo "$3" >boot; echo "$3" >>log ;;
esac
`;

const lanScript = `#!/bin/sh
[ "$1" = get ] || exit 0
shift
for name; do
  case "$name" in
    ip_addr) echo "$name:127.0.0.1" ;;
    ip_addr_src) echo "$name:static" ;;
    *mac_addr) echo "$name:02:00:00:00:00:01" ;;
    *) echo "$name:0.0.0.0" ;;
  esac
done
`;

// The nameplate of `emptyChassis`, laid out by hand.
const guid = "44454c4c3500103480500123456789ab";
const fru = Buffer.concat([
  Buffer.from("01000000010000fe", "hex"),
  Buffer.from("\x01\x05\x00\xc5Ingot\xcdEmpty Chassis\xc0\xc0\xc7EC-0001\xc0\xc0\xc1\x00\x00\x00\x6c", "latin1"),
]);

const emulation = `mc_setbmc 0x20
mc_add 0x20 0 no-device-sdrs 0x23 9 8 0x9f 0x1291 0xf02 persist_sdr
sel_enable 0x20 1000 0x0a
mc_add_fru_data 0x20 0 ${fru.length} data ${fru.join(" ")}
mc_enable 0x20
`;

/**
 * OpenIPMI's simulator, a BMC that shares no code with ours, with one administrator in slot 2.
 * Its serial console, if it is to have one, is whatever listens on the TCP port `serialPort`.
 */
export async function startIpmiSim(
  account: { user: string; password: string },
  version15Auth = "md5",
  serialPort?: number,
): Promise<IpmiSim> {
  const [command, port] = await Promise.all([findProgram("ipmi_sim"), reservePort()]);
  const host = "127.0.0.1";
  await using undo = new AsyncDisposableStack();
  const dir = undo.use(tempDir()).path;
  const config = `name "bmc"
set_working_mc 0x20
startlan 1
  addr ${host} ${port}
  priv_limit admin
  allowed_auths_user ${version15Auth}
  allowed_auths_admin ${version15Auth}
  guid ${guid}
  lan_config_program "${dir}/lan.sh"
endlan
chassis_control "${dir}/chassis.sh"
user 2 true "${account.user}" "${account.password}" admin 10 ${version15Auth}
${serialPort ? `sol "tcp:${host}:${serialPort}" 115200` : ""}
`;
  const files = {
    "lan.conf": config,
    "bmc.emu": emulation,
    "chassis.sh": chassisScript,
    "lan.sh": lanScript,
    power: "0",
    boot: "default",
    log: "",
  };
  for (const [name, text] of Object.entries(files)) await writeFile(join(dir, name), text, { mode: 0o700 });
  await mkdir(join(dir, "state"));

  const args = ["-c", "lan.conf", "-f", "bmc.emu", "-s", "state", "-n"];
  await undo.use(startProcess({ name: "ipmi_sim", command, args, cwd: dir })).ready(async () => {
    await using probe = ipmi({ host, port, ...account, cipherSuite: 3 });
    await probe.power();
  });

  const parts = undo.move();
  return {
    host,
    port,
    log: async () => (await readFile(join(dir, "log"), "utf8")).split("\n").filter(Boolean),
    [Symbol.asyncDispose]: () => parts.disposeAsync(),
  };
}
