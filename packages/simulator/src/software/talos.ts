import { parseCommandLine } from "@ingot/agent-core";
import { AddressEventSchema, ConfigLoadErrorEventSchema, PhaseEventSchema } from "@ingot/proto/sidero";
import { SequenceEvent_Action, SequenceEventSchema } from "@ingot/proto/sidero";
import { parseAllDocuments } from "yaml";
import type { BootContext } from "../boot-context.ts";
import { record } from "../records.ts";
import { messageOf, sleep } from "../waiting.ts";
import { persist, untilMayReboot, writeSystem } from "./installer.ts";
import { type LinkSettings, openTunnel, type Tunnel } from "./siderolink.ts";

/** Undefined if the machine has not been told of SideroLink. */
async function connect(
  context: BootContext,
  { api, events, logs }: Partial<LinkSettings>,
): Promise<Tunnel | undefined> {
  if (!api || !events || !logs) return undefined;
  const tunnel = await openTunnel(context, { api, events, logs });
  const addresses = context.quirks.addresses.map((cidr) => cidr.replace(/\/\d+$/, ""));
  await tunnel.publish(AddressEventSchema, { hostname: context.hardware.hostname, addresses });
  return tunnel;
}

async function loadConfig(context: BootContext, location: string | undefined): Promise<string> {
  if (!location) throw new Error("there is no talos.config");
  const url = new URL(location);
  if (url.searchParams.get("uuid") === "") url.searchParams.set("uuid", context.hardware.smbios.system.uuid);
  const config = await persist(context, "GET", url.href);
  record(context.records.configs, config);
  await context.quirks.talosChecksConfig(config);
  return config;
}

/** Says to Ingot what Talos does when it boots from the network. Resolves when it reboots the machine. */
export async function installTalos(context: BootContext, commandLine: string): Promise<void> {
  const { timing, say, signal } = context;
  const args = parseCommandLine(commandLine);
  try {
    const tunnel = await connect(context, {
      api: args.get("siderolink.api"),
      events: args.get("talos.events.sink"),
      logs: args.get("talos.logging.kernel"),
    });
    const config = await loadConfig(context, args.get("talos.config")).catch(async (error: unknown) => {
      await tunnel?.publish(ConfigLoadErrorEventSchema, { error: messageOf(error) });
      throw error;
    });
    await tunnel?.publish(PhaseEventSchema, { phase: "install" });
    await writeSystem(context, config);
    await tunnel?.publish(PhaseEventSchema, { phase: "saveConfig" });
    await tunnel?.log("The installation is complete");
    // Talos ends the sequence by rebooting, which it reports as a fatal error.
    await tunnel?.publish(SequenceEventSchema, { sequence: "install", error: { message: "unix.Reboot(1234567)" } });
    if (tunnel) await untilMayReboot(context);
  } catch (error) {
    signal.throwIfAborted();
    say(`Talos failed: ${messageOf(error)}`);
    await sleep(timing.retryMs, signal);
  }
}

/** Says to Ingot what Talos does when it boots from disk with this config. */
export async function bootTalos(context: BootContext, config: string): Promise<void> {
  const documents = parseAllDocuments(config);
  const setting = (kind: string, field: string): string | undefined =>
    documents.find((document) => document.get("kind") === kind)?.get(field) as string | undefined;
  try {
    const tunnel = await connect(context, {
      api: setting("SideroLinkConfig", "apiUrl"),
      events: setting("EventSinkConfig", "endpoint"),
      logs: setting("KmsgLogConfig", "url"),
    });
    await tunnel?.publish(SequenceEventSchema, { sequence: "boot", action: SequenceEvent_Action.START });
    await tunnel?.log("Booted from disk");
  } catch (error) {
    context.signal.throwIfAborted();
    context.say(`SideroLink failed: ${messageOf(error)}`);
  }
}
