import { messageOf, secrets, secretText, type Secret } from "@ingot/kube";
import { parseKeyRing, type KeyRing } from "@ingot/pki/tokens";
import type { Part, Service } from "@ingot/service";

/** In Ingot's namespace; the controller makes both. They are two so that only agent-api can read its TLS key. */
export const keySecrets = {
  boot: { name: "ingot-boot-keys", ring: "token-keys", pins: "agent-api-pins" },
  tls: { name: "ingot-agent-api-tls", cert: "tls.crt", key: "tls.key" },
} as const;

const minutes = 60_000;

export const tokenLifetimes = {
  /** From the iPXE script to the agent's first call, over the slowest download and disk scan. */
  boot: 60 * minutes,
  /** Renewed on the order stream, so this bounds only the outage that an agent can sit through. */
  session: 12 * 60 * minutes,
  /** From the iPXE script to the end of the slowest install. */
  config: 6 * 60 * minutes,
  /** From the start of writing an Image to the end of its first boot. */
  report: 24 * 60 * minutes,
};

export interface WatchedSecret<T> extends Part {
  /** The last valid content. The part does not finish starting until there is one. */
  current(): T;
  onChange(handler: (value: T) => void): void;
}

/** Follows one Secret of Ingot's namespace by name, which needs no right to read any other. */
export function watchSecret<T>(
  { kube, flags, log }: Pick<Service, "kube" | "flags" | "log">,
  name: string,
  parse: (secret: Secret) => T,
  maker = "the controller",
): WatchedSecret<T> {
  const label = `Secret ${flags.namespace}/${name}`;
  const cache = kube.cache(secrets, { namespace: flags.namespace, fieldSelector: `metadata.name=${name}` });
  const handlers: ((value: T) => void)[] = [];
  const first = Promise.withResolvers<undefined>();
  let value: T | undefined;

  // A Secret that is deleted or spoiled stops no boot: its last good content stays in use.
  cache.onChange((secret) => {
    if (!secret) return;
    try {
      value = parse(secret);
      for (const handler of handlers) handler(value);
      first.resolve(undefined);
    } catch (error) {
      log.error(`${label} cannot be used: ${messageOf(error)} Delete it, and ${maker} makes a new one.`);
    }
  });

  return {
    name: label,
    async start() {
      await cache.start();
      if (value === undefined) log.info(`Waiting for ${maker} to make ${label}`);
      await first.promise;
    },
    stop: () => cache.stop(),
    current() {
      if (value === undefined) throw new Error(`${label} has not been read yet.`);
      return value;
    },
    onChange: (handler) => void handlers.push(handler),
  };
}

export interface BootKeys {
  ring: KeyRing;
  /** Of agent-api's TLS keys. */
  pins: string[];
}

export function pinsIn(secret: Secret | undefined): string[] {
  return (secretText(secret, keySecrets.boot.pins) ?? "").split(/[\s,]+/).filter((pin) => /^[\w-]{43}$/.test(pin));
}

export function parseBootKeys(secret: Secret): BootKeys {
  const pins = pinsIn(secret);
  if (pins.length === 0) throw new Error(`Its key ${keySecrets.boot.pins} holds no pin.`);
  return { ring: parseKeyRing(secretText(secret, keySecrets.boot.ring) ?? ""), pins };
}

export function watchBootKeys(service: Pick<Service, "kube" | "flags" | "log">): WatchedSecret<BootKeys> {
  return watchSecret(service, keySecrets.boot.name, parseBootKeys);
}
