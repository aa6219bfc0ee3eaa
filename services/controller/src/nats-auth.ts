import { randomBytes } from "node:crypto";
import { secretData, secrets } from "@ingot/kube";
import type { Part, Service } from "@ingot/service";

/** nats-server parses a variable's value as configuration, where a leading digit starts a number. */
function newPassword(): string {
  return `p${randomBytes(24).toString("hex")}`;
}

/** Makes the NATS login where it is missing. One that exists is never changed: nats-server reads it only as it starts. */
export function natsAuthController({ kube, flags, controller }: Service): Part[] {
  const { namespace, natsAuthSecret: name } = flags;
  const cache = kube.cache(secrets, { namespace, fieldSelector: `metadata.name=${name}` });
  let last: Record<string, string> | undefined;

  const logins = controller({
    name: "nats-auth",
    async reconcile() {
      if (cache.get(name) ?? (await kube.get(secrets, { namespace, name }))) return;
      // A deleted Secret comes back as it was, since the running NATS knows no other login.
      const data = last ?? secretData({ user: "ingot", password: newPassword() });
      await kube.create(secrets, { metadata: { namespace, name }, data });
    },
  });
  cache.onChange((now) => {
    last = now?.data ?? last;
    logins.enqueue(name);
  });
  logins.enqueue(name);
  // Not waited for, so that a missing right to this Secret holds up no other controller.
  const follow = (): void => {
    cache.start().catch(() => undefined);
  };
  return [{ name: cache.name, start: follow, stop: () => cache.stop() }, logins];
}
