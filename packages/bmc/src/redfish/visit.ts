import { setTimeout as sleep } from "node:timers/promises";
import { BmcError, closedError } from "../error.ts";
import type { Reply, Request } from "./http.ts";
import { linksAt, stringAt } from "./json.ts";
import { isAbsent, isSuccess, refusal } from "./refusal.ts";
import type { Session } from "./session.ts";

/** A reply whose body is a JSON object. */
export type Resource = Reply;

const maxRequests = 1000;
const maxMembers = 256;
const maxPages = 64;
/** A whole call may take as long as this many requests that time out. */
const timeoutsPerCall = 10;
/** Of the time for one request: the first and the longest pause between two looks at something that is changing. */
const pause = { first: 1 / 300, longest: 1 / 15 };

/** The requests of one call. Whatever the BMC links to, they are bounded in number and in time. */
export class Visit {
  readonly host: string;
  readonly #session: Session;
  readonly #timeoutMs: number;
  readonly #start = performance.now();
  #requests = 0;

  constructor(session: Session, host: string, timeoutMs: number) {
    this.host = host;
    this.#session = session;
    this.#timeoutMs = timeoutMs;
  }

  async send(request: Request): Promise<Reply> {
    if (++this.#requests > maxRequests) throw this.#tooMuch(`takes more than ${maxRequests} requests for one call`);
    if (performance.now() - this.#start > timeoutsPerCall * this.#timeoutMs) {
      throw new BmcError("Busy", `The BMC at ${this.host} answers too slowly to finish. If this lasts, reset it.`);
    }
    return this.#session.send(request);
  }

  async get(link: string): Promise<Resource> {
    return this.#resource(await this.send({ method: "GET", link }));
  }

  /** Undefined if there is no link, or nothing behind it. */
  async find(link: string | undefined): Promise<Resource | undefined> {
    if (link === undefined) return undefined;
    const reply = await this.send({ method: "GET", link });
    return isAbsent(reply) ? undefined : this.#resource(reply);
  }

  /** The links to a collection's members, from all its pages. */
  async members(link: string | undefined): Promise<string[]> {
    const links = new Set<string>();
    let page = await this.find(link);
    for (let pages = 1; page; pages++) {
      for (const member of linksAt(page.body, "Members")) links.add(member);
      const next = stringAt(page.body, "Members@odata.nextLink");
      if (links.size > maxMembers || (next && pages === maxPages)) {
        throw this.#tooMuch(`lists more than ${maxMembers} members or ${maxPages} pages in one collection`);
      }
      page = next ? await this.get(next) : undefined;
    }
    return [...links];
  }

  /** Those of the resources that exist. */
  async findAll(links: string[]): Promise<Resource[]> {
    const found: Resource[] = [];
    for (const link of new Set(links)) {
      const resource = await this.find(link);
      if (resource) found.push(resource);
    }
    return found;
  }

  /** Looks ever more rarely until `look` gives something, for `patience` times the time of one request. */
  async until<T>(patience: number, look: () => Promise<T | undefined>): Promise<T | undefined> {
    const deadline = performance.now() + patience * this.#timeoutMs;
    for (let share = pause.first; ; share = Math.min(2 * share, pause.longest)) {
      const result = await look();
      if (result !== undefined || performance.now() >= deadline) return result;
      await sleep(Math.min(share * this.#timeoutMs, 2000), undefined, { signal: this.#session.closing }).catch(() => {
        throw closedError();
      });
    }
  }

  #resource(reply: Reply): Resource {
    const path = reply.path.slice(0, 128);
    if (!isSuccess(reply)) throw refusal(this.host, `show ${path}`, reply);
    if (typeof reply.body === "object" && reply.body !== null) return reply;
    throw this.#tooMuch(`answered ${path} with something other than JSON, or with JSON nested too deeply`);
  }

  #tooMuch(fault: string): BmcError {
    return new BmcError("BadResponse", `The BMC at ${this.host} ${fault}. Reset it, or update its firmware.`);
  }
}
