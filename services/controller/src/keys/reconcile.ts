import { keySecrets, tokenLifetimes } from "@ingot/fleet";
import { done, recheckIn, secrets, Stalled, type Controller, type Outcome, type Secret } from "@ingot/kube";
import { newTokenKey } from "@ingot/pki";
import type { Part, Service } from "@ingot/service";
import { Gauge } from "prom-client";
import type { WebhookCertificate } from "../webhook/certificate.ts";
import { bootKeyData, bootKeyPatch, readBootKeys } from "./boot-secret.ts";
import { lateness, nextStep, type Progress } from "./rotation.ts";
import { getOrCreateTlsSecret, identityIn, tlsPatch } from "./tls-secret.ts";

const { boot, tls } = keySecrets;
const subject = { commonName: "ingot-agent-api" };

interface Settings {
  keyRotationInterval: number;
  keyPropagationDelay: number;
}

/** Makes the token keys and agent-api's TLS identity where they are missing, and rotates them and the webhook's. */
export function keyController(
  { kube, flags, log, controller, metrics }: Service<Settings>,
  webhookCertificate: WebhookCertificate | undefined,
): { caches: Part[]; controller: Controller } {
  const { namespace } = flags;
  const policy = {
    intervalMs: flags.keyRotationInterval,
    delayMs: flags.keyPropagationDelay,
    tokenLifetimeMs: Math.max(...Object.values(tokenLifetimes)),
  };

  let progress: Progress | undefined;

  async function getOrCreateBootSecret(pin: string): Promise<Secret> {
    const metadata = { namespace, name: boot.name };
    const existing = await kube.get(secrets, metadata);
    return existing ?? kube.create(secrets, { metadata, data: bootKeyData({ ring: [newTokenKey()], pins: [pin] }) });
  }

  /** Takes one step. Its write comes back as a change, which brings the next. */
  async function reconcile(): Promise<Outcome> {
    const tlsSecret = await getOrCreateTlsSecret(kube, { namespace, name: tls.name }, subject);
    const agentApi = identityIn(tlsSecret, subject);
    if (!agentApi) {
      const remedy = "Delete the Secret to have a new one made.";
      throw new Stalled("InvalidCertificate", `${tls.cert} of Secret ${tls.name} is not a certificate. ${remedy}`);
    }
    const bootSecret = await getOrCreateBootSecret(agentApi.current);
    if (bootSecret.immutable) {
      throw new Stalled("Immutable", `Secret ${boot.name} is immutable, so no key is rotated and no pin is added.`);
    }
    const webhook = webhookCertificate?.observe();

    const observed = { ...readBootKeys(bootSecret), agentApi, webhook: webhook?.state };
    progress = observed.boot.progress;
    const step = nextStep(observed, policy, Date.now(), newTokenKey());
    if (step.kind === "wait") return recheckIn(step.until - Date.now());
    if (step.kind === "write") {
      await kube.patch(secrets, bootSecret, bootKeyPatch(step.boot), { ifUnchanged: true });
      log.info({ signingKey: step.boot.ring[0]?.id, pins: step.boot.pins }, step.news);
    } else {
      const target = step.identity === "webhook" && webhook ? webhook : { secret: tlsSecret, subject };
      const patch = await tlsPatch(step.kind, target.secret, target.subject);
      await kube.patch(secrets, target.secret, patch, { ifUnchanged: true });
    }
    return done;
  }

  new Gauge({
    name: "ingot_key_rotation_late_seconds",
    help: "How long ago the next step of key rotation was due.",
    registers: [metrics],
    collect() {
      this.set(progress ? lateness(progress, policy, Date.now()) / 1000 : 0);
    },
  });

  const keys = controller({ name: "keys", reconcile });
  const caches = [boot, tls].map(({ name }) =>
    kube.cache(secrets, { namespace, fieldSelector: `metadata.name=${name}` }),
  );
  for (const source of [...caches, ...(webhookCertificate?.caches ?? [])]) source.onChange(() => keys.enqueue("keys"));
  keys.enqueue("keys");
  // A deposed leader no longer follows the rotation, and must not report it late.
  caches[0]?.onChange(() => (progress = undefined));
  return { caches, controller: keys };
}
