import { hash } from "node:crypto";
import { Code, ConnectError } from "@connectrpc/connect";
import { connectAs, RateLimiter, usernameOf } from "@ingot/kube";
import { LRUCache } from "lru-cache";
import { Person } from "./person.ts";

interface Settings {
  kubeconfig?: string | undefined;
  tokenHeader?: string | undefined;
}

const maxTokenLength = 12 * 1024;
const streamsEach = 64;

/** Tells who a token stands for. The API server is the only judge of that. */
export class People {
  readonly #settings: Settings;
  /** By the token's hash. A token that has been revoked since is caught by the next check of its rights. */
  readonly #known = new LRUCache<string, Promise<Person>>({ max: 1000, ttl: 10 * 60_000 });
  readonly #newTokens = new RateLimiter({ perSecond: 5, burst: 50 });
  readonly #streams = new Map<string, number>();

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  /** A proxy's token beats the page's own. */
  tokenIn(header: (name: string) => string | null | undefined): string {
    const { tokenHeader } = this.#settings;
    const passed = tokenHeader ? header(tokenHeader)?.replace(/^bearer +/i, "") : undefined;
    return passed || (/^bearer +(.*)$/i.exec(header("authorization") ?? "")?.[1] ?? "");
  }

  async signIn(token: string, address: string): Promise<Person> {
    if (!token) throw new ConnectError("Sign in with a Kubernetes token.", Code.Unauthenticated);
    if (token.length > maxTokenLength || !/^[!-~]+$/.test(token)) {
      throw new ConnectError(
        "That is not a token: one is a single word of up to 12 KiB. Copy it again.",
        Code.Unauthenticated,
      );
    }
    const key = hash("sha256", token);
    const known = this.#known.get(key);
    if (known) return known;
    if (!this.#newTokens.allow(address)) {
      throw new ConnectError("Too many tokens were tried from this address. Wait a moment.", Code.ResourceExhausted);
    }
    const forget = (): void => void this.#known.delete(key);
    const person = this.#meet(token, forget);
    this.#known.set(key, person);
    person.catch(forget);
    return person;
  }

  /** Counts one of the person's streams, until it is disposed of. */
  holdStream({ username }: Person): Disposable {
    const open = (): number => this.#streams.get(username) ?? 0;
    if (open() >= streamsEach) {
      throw new ConnectError(
        `You have ${streamsEach} live views open, which is the limit. Close some.`,
        Code.ResourceExhausted,
      );
    }
    this.#streams.set(username, open() + 1);
    return {
      [Symbol.dispose]: () => {
        if (open() > 1) this.#streams.set(username, open() - 1);
        else this.#streams.delete(username);
      },
    };
  }

  async #meet(token: string, forget: () => void): Promise<Person> {
    const kube = await connectAs(token, {
      name: "ingot-console",
      kubeconfig: this.#settings.kubeconfig,
      onRequest: (_method, _resource, code) => code === 401 && forget(),
    });
    return new Person(kube, await usernameOf(kube));
  }
}
