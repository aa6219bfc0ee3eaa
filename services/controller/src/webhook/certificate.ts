import { secrets, secretText, validatingWebhookConfigurations as configurations } from "@ingot/kube";
import type { Cache, Controller, Operation, Secret, WebhookConfiguration } from "@ingot/kube";
import type { Service } from "@ingot/service";
import type { Observed } from "../keys/rotation.ts";
import { certificateIn, getOrCreateTlsSecret, identityIn, pairIn, tlsPatch, type Subject } from "../keys/tls-secret.ts";

const secretName = "ingot-webhook-tls";
const configurationName = "ingot";

export interface WebhookCertificate {
  caches: [Cache<Secret>, Cache<WebhookConfiguration>];
  /** For the leader: makes the certificate, and keeps the API server trusting it. */
  controller: Controller;
  /** For rotation. Undefined until there is a certificate. */
  observe(): { secret: Secret; subject: Subject; state: Observed["webhook"] } | undefined;
}

/** Ingot's certificates are self-signed, so each is its own CA. An operator's comes with `ca.crt`. */
function bundleOf(secret: Secret): string {
  const certificates = (["tls", "next", "previous"] as const).map((slot) => certificateIn(secret, slot)?.toString());
  return Buffer.from([...certificates, secretText(secret, "ca.crt")].join("")).toString("base64");
}

function repairs(configuration: WebhookConfiguration | undefined, secret: Secret): Operation[] {
  const value = bundleOf(secret);
  return (configuration?.webhooks ?? []).flatMap(({ name, clientConfig }, index): Operation[] => {
    if (clientConfig.caBundle === value) return [];
    return [
      { op: "test", path: `/webhooks/${index}/name`, value: name },
      { op: "add", path: `/webhooks/${index}/clientConfig/caBundle`, value },
    ];
  });
}

export function webhookCertificate(service: Service<{ webhookService: string }>): WebhookCertificate {
  const { kube, flags, log } = service;
  const ref = { namespace: flags.namespace, name: secretName };
  const host = `${flags.webhookService}.${flags.namespace}.svc`;
  // Loopback is for a controller that runs beside the API server, outside any pod.
  const subject = { commonName: "ingot-webhook", hosts: [host, "127.0.0.1"] };
  const secretCache = kube.cache(secrets, { namespace: ref.namespace, fieldSelector: `metadata.name=${secretName}` });
  const configurationCache = kube.cache(configurations, { fieldSelector: `metadata.name=${configurationName}` });

  function needsReplacing(secret: Secret): boolean {
    if (identityIn(secret, subject)?.rotates === false) return false;
    return !pairIn(secret, "tls") || !certificateIn(secret, "tls")?.checkHost(host);
  }

  async function reconcile(): Promise<void> {
    let secret = await getOrCreateTlsSecret(kube, ref, subject);
    if (needsReplacing(secret)) {
      secret = await kube.patch(secrets, secret, await tlsPatch("replace", secret, subject), { ifUnchanged: true });
      log.warn(`Secret ${secretName} had no usable certificate for ${host}, and was given a new one`);
    }
    const configuration = configurationCache.get(configurationName);
    const operations = repairs(configuration, secret);
    if (configuration && operations.length > 0) await kube.jsonPatch(configurations, configuration, operations);
  }

  const controller = service.controller({ name: "webhook-certificate", reconcile });
  for (const cache of [secretCache, configurationCache]) cache.onChange(() => controller.enqueue(secretName));
  controller.enqueue(secretName);

  return {
    caches: [secretCache, configurationCache],
    controller,
    observe() {
      const secret = secretCache.get(secretName);
      const identity = secret && identityIn(secret, subject);
      if (!identity) return undefined;
      const trusted = repairs(configurationCache.get(configurationName), secret).length === 0;
      return { secret, subject, state: { ...identity, trusted } };
    },
  };
}
