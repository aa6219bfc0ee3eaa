import { validation, webhookServer } from "@ingot/kube";
import { httpServer, type Part, type Service } from "@ingot/service";
import { pairIn } from "../keys/tls-secret.ts";
import type { WebhookCertificate } from "./certificate.ts";
import { rules } from "./rules.ts";

/** What every replica runs. It listens before there is a certificate, so readiness never waits for a leader. */
export function webhookParts(
  { flags, log }: Service<{ bindAddress: string; webhookPort: number }>,
  { caches }: WebhookCertificate,
): Part[] {
  const server = webhookServer({ "/validate": validation(rules) }, log);
  caches[0].onChange((secret) => {
    const pair = pairIn(secret, "tls");
    if (pair) server.setSecureContext(pair);
    else if (secret) log.error(`Secret ${secret.metadata.name} has no matching tls.crt and tls.key. Delete it.`);
  });
  return [...caches, httpServer({ name: "the webhook", server, host: flags.bindAddress, port: flags.webhookPort })];
}
