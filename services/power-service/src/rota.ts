import { Slots, type Clock } from "@ingot/kube";

/** BMCs that have failed wait in a line of their own, so that no number of them keeps a working one from its poll. */
export type Lane = "working" | "failing";

/** Leave to make one routine visit. */
export interface Turn extends Disposable {
  /** Runs requests to the API server, a few visits' at a time, so that a power request never waits behind many. */
  atApi: <T>(work: () => Promise<T>, signal?: AbortSignal) => Promise<T>;
}

export interface RotaLimits {
  /** Visits of one lane that are busy: they have just begun, or are at the API server. */
  busy: number;
  /** Visits of one lane in all. The others only wait for a slow BMC, which costs a socket and nothing else. */
  open: number;
  /** When a visit no longer counts as just begun. */
  slowMs: number;
  /** Visits of all lanes that have a request to the API server under way. */
  atApi: number;
}

const rotaLimits: RotaLimits = { busy: 64, open: 1536, slowMs: 100, atApi: 4 };

const tooBusy = (): Error =>
  new Error("A poll has waited ten minutes for the API server. Add a replica, or raise --kube-qps.");

interface Line {
  due: Set<string>;
  busy: number;
  open: number;
}

interface Group {
  at: number;
  lanes: Map<string, Lane>;
  cancel: () => void;
}

/**
 * Says when each routine visit starts: once it is due, and there is room. A Server that waits here holds no worker
 * and no place in the controller's queue, so a power request goes past it.
 */
export class Rota {
  readonly #call: (name: string) => void;
  readonly #clock: Clock;
  readonly #limits: RotaLimits;
  readonly #lines: Record<Lane, Line> = {
    working: { due: new Set(), busy: 0, open: 0 },
    failing: { due: new Set(), busy: 0, open: 0 },
  };
  /** Visits that are due at the same time share a timer. */
  readonly #groups = new Map<number, Group>();
  readonly #booked = new Map<string, Group>();
  readonly #called = new Map<string, Turn>();
  readonly #api: Slots;

  /** `call` must lead to a `take` of that name. */
  constructor(call: (name: string) => void, clock: Clock, limits = rotaLimits) {
    this.#call = call;
    this.#clock = clock;
    this.#limits = limits;
    this.#api = new Slots({ count: limits.atApi, longestWaitMs: 600_000, tooBusy, clock });
  }

  /** How many visits are due, and wait for room. */
  waiting(lane: Lane): number {
    return this.#lines[lane].due.size;
  }

  /** Replaces any earlier booking. A Server that is in the line already keeps its place. */
  book(name: string, lane: Lane, at: number): void {
    const isDue = at <= this.#clock.now();
    if (isDue && this.#lines[lane].due.has(name)) return;
    if (this.#booked.get(name)?.at === at && this.#booked.get(name)?.lanes.get(name) === lane) return;
    this.cancel(name);
    if (isDue) {
      this.#lines[lane].due.add(name);
      this.#admit(this.#lines[lane]);
      return;
    }
    const group = this.#groups.get(at) ?? { at, lanes: new Map<string, Lane>(), cancel: this.#openAt(at) };
    group.lanes.set(name, lane);
    this.#groups.set(at, group);
    this.#booked.set(name, group);
  }

  cancel(name: string): void {
    for (const { due } of Object.values(this.#lines)) due.delete(name);
    const group = this.#booked.get(name);
    this.#booked.delete(name);
    if (!group?.lanes.delete(name) || group.lanes.size > 0) return;
    group.cancel();
    this.#groups.delete(group.at);
  }

  /** Undefined unless this Server was called. */
  take(name: string): Turn | undefined {
    const turn = this.#called.get(name);
    this.#called.delete(name);
    return turn;
  }

  #openAt(at: number): () => void {
    // A timer may fire up to a millisecond early.
    return this.#clock.after(Math.ceil(at - this.#clock.now()) + 1, () => {
      for (const [name, lane] of this.#groups.get(at)?.lanes ?? []) {
        this.#booked.delete(name);
        this.#lines[lane].due.add(name);
      }
      this.#groups.delete(at);
      for (const line of Object.values(this.#lines)) this.#admit(line);
    });
  }

  #admit(line: Line): void {
    for (const name of line.due) {
      if (line.busy >= this.#limits.busy || line.open >= this.#limits.open) return;
      line.due.delete(name);
      if (!this.#called.has(name)) this.#called.set(name, this.#turnIn(line));
      this.#call(name);
    }
  }

  #turnIn(line: Line): Turn {
    let [isNew, isAtApi, wasBusy] = [true, false, true];
    line.busy++;
    line.open++;
    const recount = (): void => {
      line.busy += Number(isNew || isAtApi) - Number(wasBusy);
      wasBusy = isNew || isAtApi;
      this.#admit(line);
    };
    const cancel = this.#clock.after(this.#limits.slowMs, () => {
      isNew = false;
      recount();
    });
    return {
      atApi: async (work, signal) => {
        isAtApi = true;
        recount();
        try {
          return await this.#api.run(work, { signal });
        } finally {
          isAtApi = false;
          recount();
        }
      },
      [Symbol.dispose]() {
        cancel();
        isNew = false;
        line.open--;
        recount();
      },
    };
  }
}
