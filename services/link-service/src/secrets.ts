import { moveLabel } from "@ingot/api";
import { linkSecret } from "@ingot/fleet";
import { messageOf, sameJson, secretData, secrets, type Cache, type Controller, type Secret } from "@ingot/kube";
import { formatHostPort, type Part } from "@ingot/service";
import type { LinkService } from "./flags.ts";
import { installationIn, installationSecret, type Installation } from "./installation.ts";
import { randomKey } from "./keys.ts";

const label = "Secret default/siderolink";

/** Follows the installation's Secret, which a move or a restore may replace at any time, and publishes `ingot-link`. */
export class Secrets {
  readonly caches: Part[];
  /** For the leader to run. */
  readonly writer: Controller;
  /** Has started once there is an installation. */
  readonly known: Part;
  /** The last valid one. */
  installation: Installation | undefined;

  readonly #service: LinkService;
  readonly #source: Cache<Secret>;
  readonly #published: Cache<Secret>;
  readonly #handlers: (() => void)[] = [];

  constructor(service: LinkService) {
    const { kube, flags, log } = service;
    const one = (namespace: string, name: string): Cache<Secret> =>
      kube.cache(secrets, { namespace, fieldSelector: `metadata.name=${name}` });
    this.#service = service;
    this.#source = one(installationSecret.ref.namespace, installationSecret.ref.name);
    this.#published = one(flags.namespace, linkSecret.name);
    this.caches = [this.#source, this.#published];
    this.writer = service.controller({ name: "link-secrets", reconcile: () => this.#write() });

    const first = Promise.withResolvers<undefined>();
    this.known = { name: label, start: () => first.promise, stop: () => undefined };
    this.onChange(() => first.resolve(undefined));

    this.#source.onChange((secret) => {
      try {
        if (secret) this.#adopt(installationIn(secret, flags.nodeSubnet));
      } catch (error) {
        log.error(`${label} cannot be used: ${messageOf(error)} Restore it from a backup.`);
      }
    });
    const enqueue = (): void => this.writer.enqueue(label);
    for (const cache of [this.#source, this.#published]) cache.onChange(enqueue);
    enqueue();
  }

  onChange(handler: () => void): void {
    this.#handlers.push(handler);
  }

  #adopt(now: Installation): void {
    const before = this.installation;
    if (before?.id === now.id && before.privateKey === now.privateKey) return;
    this.installation = now;
    const fields = { publicKey: now.publicKey, subnet: String(now.subnet) };
    this.#service.log.info(fields, before ? `${label} was replaced; following it` : `Using ${label}`);
    for (const handler of this.#handlers) handler();
  }

  async #write(): Promise<void> {
    const { kube, flags } = this.#service;
    if (!this.#source.get(installationSecret.ref)) {
      // A deleted Secret comes back as it was: a new one would cut off every installed machine.
      const { id = randomKey(), privateKey = randomKey() } = this.installation ?? {};
      await kube.create(secrets, {
        metadata: { ...installationSecret.ref, labels: moveLabel },
        data: secretData({ [installationSecret.id]: id, [installationSecret.privateKey]: privateKey }),
      });
    }
    if (!this.installation) return;

    const { joinKey, subnet } = this.installation;
    const data = secretData({
      [linkSecret.joinKey]: joinKey,
      [linkSecret.api]: formatHostPort({ host: flags.apiEndpoint, port: flags.apiPort }),
      [linkSecret.events]: formatHostPort({ host: subnet.first, port: flags.eventsPort }),
      [linkSecret.logs]: formatHostPort({ host: subnet.first, port: flags.logsPort }),
    });
    const metadata = { namespace: flags.namespace, name: linkSecret.name };
    if (!sameJson(this.#published.get(metadata)?.data, data)) await kube.apply(secrets, { metadata, data });
  }
}
