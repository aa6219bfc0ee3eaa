import { webhookTls } from "@ingot/api";
import { secrets, secretText, type Cache, type Controller, type Secret } from "@ingot/kube";
import type { Service } from "@ingot/service";
import type { Observed } from "../keys/rotation.ts";
import { certificateIn, getOrCreateTlsSecret, identityIn, pairIn, tlsPatch, type Subject } from "../keys/tls-secret.ts";
import { trustersOf, type Truster, type WebhookFlags } from "./trust.ts";

const { secretName, commonName } = webhookTls;

export interface WebhookCertificate {
  caches: [Cache<Secret>, ...Truster["cache"][]];
  /** Makes the certificate, and keeps the API server trusting it. Each write is conditional, so it needs no leader. */
  controller: Controller;
  /** Whether some objects may be unreadable until the webhook is reached. */
  storesOlder: () => boolean;
  /** For rotation. Undefined until there is a certificate. */
  observe(): { secret: Secret; subject: Subject; state: Observed["webhook"] } | undefined;
}

/** Ingot's certificates are self-signed, so each is its own CA. An operator's comes with `ca.crt`. */
function bundleOf(secret: Secret): string {
  const certificates = (["tls", "next", "previous"] as const).map((slot) => certificateIn(secret, slot)?.toString());
  // Sorted, so that the switch to the next key changes no CRD: that makes the API server end its kind's watches.
  return Buffer.from([...certificates.sort(), secretText(secret, "ca.crt")].join("")).toString("base64");
}

export function webhookCertificate(service: Service<Omit<WebhookFlags, "namespace">>): WebhookCertificate {
  const { kube, flags, log } = service;
  const ref = { namespace: flags.namespace, name: secretName };
  const host = `${flags.webhookService}.${flags.namespace}.svc`;
  // Loopback is for a controller that runs beside the API server, outside any pod.
  const subject = { commonName, hosts: [host, "127.0.0.1"] };
  const secretCache = kube.cache(secrets, { namespace: ref.namespace, fieldSelector: `metadata.name=${secretName}` });
  const { trusters, storesOlder } = trustersOf(kube, flags);

  function needsReplacing(secret: Secret): boolean {
    if (identityIn(secret, subject)?.rotates === false) return false;
    return !pairIn(secret, "tls") || !certificateIn(secret, "tls")?.checkHost(host);
  }

  async function reconcile(): Promise<void> {
    // Before the Secret is read, so that a slow replica cannot write an older bundle over a newer one.
    const seen = trusters.map((truster) => truster.look());
    let secret = await getOrCreateTlsSecret(kube, ref, subject);
    if (needsReplacing(secret)) {
      secret = await kube.patch(secrets, secret, await tlsPatch("replace", secret, subject), { ifUnchanged: true });
      log.warn(`Secret ${secretName} had no usable certificate for ${host}, and was given a new one`);
    }
    const bundle = bundleOf(secret);
    // One that is refused must not hold up the others.
    const results = await Promise.allSettled(seen.map(async (repairFor) => repairFor(bundle)?.()));
    for (const result of results) if (result.status === "rejected") throw result.reason;
  }

  const controller = service.controller({ name: "webhook-certificate", reconcile });
  const caches: WebhookCertificate["caches"] = [secretCache, ...trusters.map(({ cache }) => cache)];
  for (const cache of caches) cache.onChange(() => controller.enqueue(secretName));
  controller.enqueue(secretName);

  return {
    caches,
    controller,
    storesOlder,
    observe() {
      const secret = secretCache.get(secretName);
      const identity = secret && identityIn(secret, subject);
      if (!identity) return undefined;
      const bundle = bundleOf(secret);
      const trusted = trusters.every((truster) => !truster.look()(bundle));
      return { secret, subject, state: { ...identity, trusted } };
    },
  };
}
