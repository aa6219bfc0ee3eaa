import { parseArgs } from "node:util";
import { observeSurroundings, whyNotBooted } from "./boot/guard.ts";

const USAGE = `Usage: ingot-agent [--help]

Registers the machine that it runs on with Ingot, and wipes its disks or installs an image when ordered to.
It is started by its own initramfs (npm run initramfs) and refuses to run anywhere else.

It has no options. It reads these kernel arguments:
  ingot.api=HOST:PORT    where agent-api listens
  ingot.pins=PIN[,PIN]   the TLS keys that agent-api may present
  ingot.token=TOKEN      the machine's boot token
  ingot.metadata=HOST:PORT  where an installed image reports in
  sidero.endpoint=HOST:PORT where boot-service serves images and kernels
  sidero.mac=MAC         the interface on the boot network (default: the one that reaches agent-api)
  ingot.vlan=TAG         the boot network's VLAN on that interface
  ingot.mtu=BYTES        that interface's MTU
  ingot.address=CIDR     a static address, in the place of DHCP
  ingot.router=IP        the default route that goes with it
  ingot.dns=IP[,IP]      the name servers that go with it
  ingot.settle=SECONDS   how long no new device must appear before the disks are listed (default 5)`;

function stop(status: number, message: string): never {
  console.error(`ingot-agent: ${message}`);
  process.exit(status);
}

function wantsHelp(): boolean {
  try {
    return parseArgs({ options: { help: { type: "boolean", short: "h" } } }).values.help ?? false;
  } catch (error) {
    return stop(2, `${(error as Error).message}\n\n${USAGE}`);
  }
}

if (wantsHelp()) {
  console.log(USAGE);
} else {
  const reason = whyNotBooted(await observeSurroundings());
  if (reason) {
    stop(
      1,
      `refusing to run, because ${reason}. The agent wipes disks, so it runs only on a machine that was ` +
        `booted into it. No device was opened. To see it work on simulated machines, run "npm start".`,
    );
  }
  // Loaded only now, so that the code that finds devices cannot run before the check.
  const { start } = await import("./start.ts");
  await start().catch((error: unknown) => stop(1, (error as Error).message));
}
