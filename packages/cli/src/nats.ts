import { natsLoginFrom, openTimeline, type Timeline } from "@ingot/events";
import { ApiError, type Client, messageOf, secrets, secretText } from "@ingot/kube";
import type { Place } from "./cluster.ts";
import { findInstallation, type Installation, type InstallationOptions } from "./installation.ts";
import { type Forward, portForward, type ServicePort } from "./port-forward.ts";

export interface NatsOptions extends InstallationOptions {
  natsUrl?: string;
}

export interface NatsAccess {
  url: string;
  login: ReturnType<typeof natsLoginFrom>;
}

/** The Service that a URL names, if it names one. */
function serviceIn(url: string): (ServicePort & { start: string }) | undefined {
  const [, scheme = "nats://", login = "", service, namespace, port = "4222"] =
    /^(nats:\/\/|tls:\/\/)?([^@,/]+@)?([a-z\d-]+)\.([a-z\d-]+)\.svc(?:\.[a-z\d.-]*)?(?::(\d+))?(?:[,/]|$)/.exec(url) ??
    [];
  return service && namespace ? { start: scheme + login, service, namespace, port } : undefined;
}

async function loginOf(kube: Client, { namespace, natsAuthSecret: name }: Installation): Promise<NatsAccess["login"]> {
  if (!name) return undefined;
  const secret = await kube.get(secrets, { namespace, name });
  const login = natsLoginFrom((key) => secretText(secret, key));
  if (login) return login;
  const fault = secret ? "has neither user and password, nor token, nor creds" : "does not exist";
  throw new Error(
    `Cannot log in to NATS: Secret ${namespace}/${name} ${fault}. Mend that, or put a login in --nats-url.`,
  );
}

/** The way to an installation's NATS. Nothing is opened before the first use. */
export class Nats implements AsyncDisposable {
  readonly #kube: Client;
  readonly #place: Place;
  readonly #options: NatsOptions;
  #advertised: NatsAccess | undefined;
  #forward: Forward | undefined;

  constructor(kube: Client, place: Place, options: NatsOptions) {
    this.#kube = kube;
    this.#place = place;
    this.#options = options;
  }

  /** A URL that works from here, and the login. One call at a time. */
  async access(): Promise<NatsAccess> {
    const { url, login } = (this.#advertised ??= await this.#find());
    const service = this.#options.natsUrl || process.env.KUBERNETES_SERVICE_HOST ? undefined : serviceIn(url);
    if (!service) return { url, login };
    if (!this.#forward?.isOpen()) {
      this.#forward = await portForward(this.#place, service).catch((cause: unknown) => {
        const remedy = "Mend that, or pass --nats-url with another way to it.";
        throw new Error(`NATS can be reached only inside the cluster, and ${messageOf(cause)} ${remedy}`, { cause });
      });
    }
    // A certificate can be made out for this name, and for no port-forward's address in particular.
    const host = service.start.startsWith("tls:") ? "localhost" : "127.0.0.1";
    return { url: `${service.start}${host}:${this.#forward.port}`, login };
  }

  async timeline(): Promise<Pick<Timeline, "read" | "follow">> {
    const { url, login } = await this.access();
    return openTimeline({ url, login: () => login, source: "ingot", log: this.#kube.log });
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#forward?.[Symbol.asyncDispose]();
  }

  async #find(): Promise<NatsAccess> {
    const given = [this.#options.natsUrl, this.#place.nats].find(Boolean);
    if (given?.includes("@")) return { url: given, login: undefined };
    const installation = await findInstallation(this.#kube, this.#options).catch((error: unknown) => {
      // Whoever names a NATS that needs no login needs no ConfigMap, and no right to it.
      if (given && (!(error instanceof ApiError) || error.code === 403)) return undefined;
      throw error;
    });
    const url = given ?? installation?.natsUrl;
    if (!url)
      throw new Error("Ingot is installed without NATS, so it keeps no timelines. Set the chart's nats.enabled.");
    return { url, login: installation && !url.includes("@") ? await loginOf(this.#kube, installation) : undefined };
  }
}
