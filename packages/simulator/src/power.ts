import type { BootDevice, Chassis } from "./bmc/index.ts";
import { type MachineState, type PowerEvent, record } from "./records.ts";

export interface BootRequest {
  /** What the BMC asked for, for this boot only. */
  device: BootDevice | undefined;
  /** The URL of the image in the BMC's virtual CD drive at the moment, whatever the device. */
  media: () => string | undefined;
  signal: AbortSignal;
  enter: (state: MachineState) => void;
}

/** Runs one boot, and says who restarted the machine. Rejects only when its signal aborts. */
type Boot = (request: BootRequest) => Promise<PowerEvent["by"]>;

/** The power supply and reset line: whatever runs on the machine lives and dies by this. */
export class Power {
  state: MachineState = "off";
  /** Whether the locator LED is lit. */
  locator = false;
  media: string | undefined;
  readonly #log: PowerEvent[];
  readonly #boot: Boot;
  readonly #onSwitch: (on: boolean) => void;
  #supply: AbortController | undefined;
  #life = Promise.resolve();
  #nextDevice: BootRequest["device"];
  #unplugged = false;

  constructor(log: PowerEvent[], boot: Boot, onSwitch: (on: boolean) => void) {
    this.#log = log;
    this.#boot = boot;
    this.#onSwitch = onSwitch;
  }

  set(on: boolean, by: PowerEvent["by"]): void {
    if (this.#unplugged || on === (this.state !== "off")) return;
    record(this.#log, { action: on ? "on" : "off", by, at: new Date() });
    this.#onSwitch(on);
    if (on) this.#start();
    else this.#cut();
  }

  cycle(by: PowerEvent["by"]): void {
    if (this.state === "off") {
      this.set(true, by);
      return;
    }
    record(this.#log, { action: "cycle", by, at: new Date() });
    this.#cut();
    this.#start();
  }

  /** Resolves when what ran until the last power cut has let go of its files and sockets. */
  async settled(): Promise<void> {
    if (this.state === "off") await this.#life;
  }

  /** Stops the machine for good, without counting that as switching it off. */
  async unplug(): Promise<void> {
    this.#unplugged = true;
    this.#cut();
    await this.#life;
  }

  chassis(machine: Pick<Chassis, "describe" | "serial"> & { heedsPowerButton(): boolean }): Chassis {
    // A BMC cycles the power as off and on within one command, and so within one turn of the event loop.
    let justSwitchedOff = false;
    return {
      isOn: () => this.state !== "off",
      setBootDevice: (device) => (this.#nextDevice = device),
      setLocator: (on) => (this.locator = on),
      setMedia: (url) => (this.media = url),
      describe: () => machine.describe(),
      serial: machine.serial,
      shutDown: () => {
        if (machine.heedsPowerButton()) this.set(false, "shutdown");
      },
      setPower: (on) => {
        this.set(on, "bmc");
        if (on && justSwitchedOff) this.#log.splice(-2, 2, { action: "cycle", by: "bmc", at: new Date() });
        justSwitchedOff = !on;
        queueMicrotask(() => (justSwitchedOff = false));
      },
    };
  }

  #cut(): void {
    this.state = "off";
    this.#supply?.abort();
  }

  #start(): void {
    const { signal } = (this.#supply = new AbortController());
    this.state = "booting";
    this.#life = this.#life
      .then(() => this.#run(signal))
      .catch((error: unknown) => {
        if (!signal.aborted) throw error;
      });
  }

  async #run(signal: AbortSignal): Promise<never> {
    const enter = (state: MachineState): void => {
      signal.throwIfAborted();
      this.state = state;
    };
    for (;;) {
      enter("booting");
      const device = this.#nextDevice;
      this.#nextDevice = undefined;
      const by = await this.#boot({ device, media: () => this.media, signal, enter });
      signal.throwIfAborted();
      record(this.#log, { action: "reboot", by, at: new Date() });
    }
  }
}
