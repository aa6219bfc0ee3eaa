import { BmcError, closedError } from "../error.ts";
import { commands, isCommand } from "./commands.ts";
import { Link } from "./link.ts";
import { becomeAdministrator, logIn } from "./login.ts";
import type { Session } from "./session.ts";
import { settingsOf, type LanOptions } from "./settings.ts";
import type { IpmiRequest, IpmiResponse, IpmiTransport } from "./transport.ts";
import { logInWithVersion15 } from "./version-1-5.ts";

export interface Lan extends AsyncDisposable {
  transport: IpmiTransport;
  /** Closes the session, after any request that is under way. The next request opens another. */
  hangUp: () => void;
}

/** A transport over the LAN that keeps at most one session, opened on demand. An idle one holds no socket. */
export function openLan(options: LanOptions): Lan {
  const { idleMs = 6000 } = options;
  const { host, port, account, retransmitMs, suites: allowed } = settingsOf(options);
  let suites = allowed;

  let link: Link | undefined;
  let session: Session | undefined;
  let isAdministrator = false;
  let closed = false;
  let idle: NodeJS.Timeout | undefined;
  let tail: Promise<unknown> = Promise.resolve();

  function inTurn<T>(step: () => Promise<T>): Promise<T> {
    const result = tail.then(step);
    tail = result.catch(() => undefined);
    return result;
  }

  async function open(): Promise<Session> {
    link = new Link(host, port, retransmitMs, options.beforeSend);
    await link.connect();
    if (options.version === "1.5") return logInWithVersion15(link, account);
    const opened = await logIn(link, account, suites);
    const { suite } = opened.framing;
    if (suite) suites = [suite, ...suites.filter((other) => other !== suite)];
    return opened;
  }

  function forget(): void {
    clearTimeout(idle);
    link?.close();
    link = session = idle = undefined;
    isAdministrator = false;
  }

  async function close(): Promise<void> {
    await session?.close();
    forget();
  }

  const hangUp = (): void => void inTurn(close);

  async function perform(request: IpmiRequest): Promise<IpmiResponse> {
    if (closed) throw closedError();
    clearTimeout(idle);
    const isRead = isCommand(request, commands.getChassisStatus);
    let isSafeToRepeat = session !== undefined;
    try {
      session ??= await open();
      // A session starts with a user's privilege, which saves a poll one round trip.
      if (!isRead && !isAdministrator) {
        await becomeAdministrator(session);
        isAdministrator = true;
      }
      // Whether an unanswered command should be sent again, seconds later, is for the caller to decide.
      isSafeToRepeat &&= isRead;
      const response = await session.request(request);
      // A copy that is still on its way must not undo a later command. Once its session is closed, it cannot.
      if (session.retransmitted && isCommand(request, commands.chassisControl)) await close();
      else idle = setTimeout(hangUp, idleMs).unref();
      return response;
    } catch (error) {
      session?.abandon();
      forget();
      // A BMC that was reset, or that expired the session, drops its packets without a word.
      if (isSafeToRepeat && error instanceof BmcError && error.reason === "Unreachable") return perform(request);
      throw error;
    }
  }

  return {
    transport: (request) => inTurn(() => perform(request)),
    hangUp,
    async [Symbol.asyncDispose]() {
      closed = true;
      link?.interrupt();
      await inTurn(close);
    },
  };
}
