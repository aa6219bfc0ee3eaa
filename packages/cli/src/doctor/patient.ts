import { advertisement, type Advertisement, advertisementAt } from "@ingot/fleet";
import { ApiError, type Client, leases, messageOf } from "@ingot/kube";
import type { Place } from "../cluster.ts";
import { findInstallation } from "../installation.ts";
import type { NatsOptions } from "../nats.ts";
import { Concluded, failed, skipped } from "./finding.ts";

/** The installation under examination. What several checks need is looked up once, when the first asks. */
export class Patient {
  readonly kube: Client;
  readonly place: Place;
  readonly options: NatsOptions & { timeout: number };
  #namespace: Promise<string> | undefined;
  #advertised: Promise<Advertisement> | undefined;

  constructor(kube: Client, place: Place, options: Patient["options"]) {
    this.kube = kube;
    this.place = place;
    this.options = options;
  }

  /** Fires when one answer has taken too long. */
  patience(): AbortSignal {
    return AbortSignal.timeout(this.options.timeout);
  }

  namespace(): Promise<string> {
    return (this.#namespace ??= this.#findNamespace());
  }

  advertised(): Promise<Advertisement> {
    return (this.#advertised ??= this.#readAdvertisement());
  }

  async #findNamespace(): Promise<string> {
    if (this.options.ingotNamespace) return this.options.ingotNamespace;
    try {
      return (await findInstallation(this.kube, this.options)).namespace;
    } catch (error) {
      if (error instanceof ApiError) throw error;
      throw new Concluded(failed(messageOf(error), "If Ingot is not installed there, install its chart."));
    }
  }

  async #readAdvertisement(): Promise<Advertisement> {
    const lease = await this.kube.get(leases, { namespace: await this.namespace(), name: advertisementAt.lease });
    try {
      return advertisement.parse(JSON.parse(lease?.metadata.annotations?.[advertisementAt.annotation] ?? ""));
    } catch {
      const remedy = "Start boot-service with leader election on, or upgrade it to the version of this command.";
      const message = "boot-service has not recorded what it tells machines.";
      throw new Concluded((lease ? skipped : failed)(message, remedy));
    }
  }
}
