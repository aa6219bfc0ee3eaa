import { type Environment, environments, type Image, images, type ServerClass, serverClasses } from "@ingot/api";
import type { StepReport, Timeline } from "@ingot/events";
import {
  type BootKeys,
  Fleet,
  type Link,
  Networks,
  timelineOf,
  watchBootKeys,
  watchLink,
  type WatchedSecret,
} from "@ingot/fleet";
import type { Cache } from "@ingot/kube";
import { Step } from "@ingot/proto";
import type { Logger, Part, Service } from "@ingot/service";
import { AddressBook } from "./address-book.ts";
import { type Addresses, addressesOf, addressWarnings } from "./addresses.ts";
import { BootProofs } from "./answer/boot-proofs.ts";
import { HeardInstalls } from "./answer/heard-installs.ts";
import { type BootFiles, embedScript, loadBootFiles } from "./boot-files.ts";
import { Leases } from "./dhcp/leases.ts";
import { Gate, listedMacs } from "./filter/gate.ts";
import type { Settings } from "./flags.ts";
import { BlockCache } from "./http/block-cache.ts";
import { exportBlockMetrics } from "./http/block-metrics.ts";
import { bootstrapScript } from "./ipxe/scripts.ts";
import { createMetrics, type Metrics } from "./metrics.ts";
import { OpenOffers } from "./offers.ts";
import { stepBudget } from "./step-budget.ts";
import { Tries, tryOf } from "./uefi/tries.ts";

/** What the listeners share. Whatever answers a machine reads caches only, except that `leases` binds addresses. */
export interface Context {
  settings: Settings;
  addresses: Addresses;
  files: BootFiles;
  /** Of the kernels and initrds that are being sent. */
  blocks: BlockCache;
  log: Logger;
  metrics: Metrics;
  fleet: Fleet;
  networks: Networks;
  leases: Leases;
  gate: Gate;
  classes: Cache<ServerClass>;
  environments: Cache<Environment>;
  images: Cache<Image>;
  keys: WatchedSecret<BootKeys>;
  /** With --siderolink. */
  link: WatchedSecret<Link> | undefined;
  addressBook: AddressBook;
  offers: OpenOffers;
  tries: Tries;
  bootProofs: BootProofs;
  installs: HeardInstalls;
  timeline: Timeline;
  publish: (report: StepReport) => void;
  /** Notes on the timeline that the machine at this address has its loader. */
  programSent: (name: string, address: string) => void;
  /** To start before anything that uses the context. */
  parts: Part[];
}

export async function createContext(service: Service<Settings>): Promise<Context> {
  const { flags: settings, kube, log } = service;
  const addresses = addressesOf(settings);
  for (const warning of addressWarnings(settings, addresses)) log.warn(warning);
  const files = await loadBootFiles(settings.ipxeDir, settings.agentDir, settings.shimDir);
  for (const [platform, program] of Object.entries(files.offered)) log.info(`Offering ${program} to ${platform}`);
  for (const [platform, why] of Object.entries(files.withheld)) log.info(`Not offering ${platform}: ${why}`);
  for (const [architecture, loaders] of Object.entries(files.signed)) {
    const level = architecture === "amd64" && settings.uefiProgram === "shim" ? "warn" : "info";
    if (typeof loaders === "string") log[level](`Not offering shim, for Secure Boot, to ${architecture}: ${loaders}`);
  }
  if (Object.keys(files.offered).length === 0) log.warn("No machine is offered a boot. Add the missing files.");
  const script = bootstrapScript(`http://${addresses.boot}`, { builtIn: true });
  for (const name of settings.embedScript ? embedScript(files, script) : []) {
    log.warn(
      `This build of ${name} cannot take a script. Unless DHCP names /boot.ipxe to iPXE, it loads itself for ever.`,
    );
  }

  const metrics = createMetrics(service.metrics);
  const blocks = new BlockCache();
  exportBlockMetrics(blocks, service.metrics);
  const timeline = timelineOf(service);
  const isInBudget = stepBudget((mac) => gate.knows(mac));
  const publish = (report: StepReport): void => {
    if (isInBudget(report)) timeline.publish(report);
    else metrics.drops.inc({ protocol: "timeline", reason: "rate-limited" });
  };
  const addressBook = new AddressBook();
  const offers = new OpenOffers(settings.offerTimeout);
  const tries = new Tries();
  const programSent = (name: string, address: string): void => {
    const mac = addressBook.macAt(address);
    log.debug({ file: name, address, mac }, "Sent a boot program");
    if (!mac) return;
    offers.programLoaded(mac);
    const attempt = tryOf(name);
    if (attempt) tries.note(mac, attempt);
    publish({ step: Step.BOOT_FILE_SENT, mac, detail: name });
  };

  const fleet = new Fleet(kube, listedMacs);
  const installs = new HeardInstalls();
  timeline.onInstall(({ server, allocation }) => {
    if (fleet.servers.get(server)) installs.note(server, allocation);
  });
  const networks = new Networks(kube);
  const leases = new Leases(networks, kube, log);
  const gate = new Gate(settings, fleet, networks, leases.ledger);
  const caches = {
    classes: kube.cache(serverClasses),
    environments: kube.cache(environments),
    images: kube.cache(images),
  };
  const keys = watchBootKeys(service);
  const link = settings.siderolink ? watchLink(service) : undefined;
  const parts = [
    timeline,
    ...fleet.parts,
    ...networks.parts,
    leases,
    caches.classes,
    caches.environments,
    caches.images,
    keys,
    ...(link ? [link] : []),
  ];
  return {
    settings,
    addresses,
    files,
    blocks,
    log,
    metrics,
    fleet,
    networks,
    leases,
    gate,
    ...caches,
    keys,
    link,
    addressBook,
    offers,
    tries,
    bootProofs: new BootProofs(),
    installs,
    timeline,
    publish,
    programSent,
    parts,
  };
}
