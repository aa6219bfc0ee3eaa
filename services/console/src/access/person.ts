import { Code, ConnectError } from "@connectrpc/connect";
import { type Client, type Deed, isAllowed } from "@ingot/kube";
import { LRUCache } from "lru-cache";

/** How long a change to RBAC, or a token's end, can go unnoticed. */
export const rightsLifeMs = 15_000;

export class Person {
  /** It has their token, so the API server judges and audits each request as theirs. */
  readonly kube: Client;
  readonly username: string;
  readonly #rights = new LRUCache<string, Promise<boolean>>({ max: 10_000, ttl: rightsLifeMs });

  constructor(kube: Client, username: string) {
    this.kube = kube;
    this.username = username;
  }

  may(deed: Deed): Promise<boolean> {
    const key = JSON.stringify([deed.verb, deed.kind.plural, deed.subresource, deed.namespace, deed.name]);
    let answer = this.#rights.get(key);
    if (!answer) {
      answer = isAllowed(this.kube, deed);
      this.#rights.set(key, answer);
      answer.catch(() => this.#rights.delete(key));
    }
    return answer;
  }

  async must(deed: Deed): Promise<void> {
    if (await this.may(deed)) return;
    const resource = [deed.kind.plural, deed.subresource].filter(Boolean).join("/");
    const scope = deed.namespace ? ` in namespace ${deed.namespace}` : "";
    throw new ConnectError(
      `${this.username} may not ${deed.verb} ${resource}${scope}. Ask an administrator for a role that allows it.`,
      Code.PermissionDenied,
    );
  }
}
