import { bareHost } from "@ingot/endpoint";
import { BmcError, closedError } from "../error.ts";
import { cipherSuites, type CipherSuiteId } from "./cipher-suites.ts";
import { commands, completion, defaultPort, isCommand, privilege } from "./commands.ts";
import { maxPasswordLength, maxUserLength } from "./handshake.ts";
import { Link } from "./link.ts";
import { logIn } from "./login.ts";
import type { Session } from "./session.ts";
import { dataOf, type IpmiRequest, type IpmiResponse, type IpmiTransport } from "./transport.ts";
import { fieldLength, logInWithVersion15 } from "./version-1-5.ts";

export interface LanOptions {
  host: string;
  port?: number | undefined;
  user: string;
  password: string;
  /** 2.0 unless set. 1.5 encrypts nothing, so it is never tried unasked. */
  version?: "1.5" | "2.0" | undefined;
  /** Use only this suite. Otherwise 17 and then 3 are tried, and the one that works is remembered. */
  cipherSuite?: CipherSuiteId | undefined;
  /** The wait before the first retransmission, one second unless set. A request is given up after seven times this. */
  retransmitMs?: number;
  /** When to close an unused session. The default, 6 seconds, spans the pauses within one job. */
  idleMs?: number;
  /** Called before each transmission, repeats included. If it disposes of the driver, nothing is sent. */
  beforeSend?: () => void;
}

export interface Lan extends AsyncDisposable {
  transport: IpmiTransport;
  /** Closes the session, after any request that is under way. The next request opens another. */
  hangUp: () => void;
}

const becomeAdministrator = { ...commands.setSessionPrivilege, data: Uint8Array.of(privilege.administrator) };

/** A transport over the LAN that keeps at most one session, opened on demand. An idle one holds no socket. */
export function openLan(options: LanOptions): Lan {
  const { port = defaultPort, retransmitMs = 1000, idleMs = 6000 } = options;
  const host = bareHost(options.host);
  const account = { user: Buffer.from(options.user), password: Buffer.from(options.password) };
  let suites = cipherSuites.filter(({ id }) => id === (options.cipherSuite ?? id));
  check(
    /^(?:[\w.-]{1,253}|[\da-f]*:[\da-f]*:[\w:.%-]{0,60})$/i.test(host),
    "address",
    "a bare host name or IP address",
  );
  check(Number.isInteger(port) && port > 0 && port < 65536, "port", "a number from 1 to 65535");
  check(account.user.length <= maxUserLength, "user name", "at most 16 bytes, with no newline at the end");
  const longest = options.version === "1.5" ? fieldLength : maxPasswordLength;
  check(account.password.length <= longest, "password", `at most ${longest} bytes, with no newline at the end`);
  check(suites.length > 0, "cipher suite", "17 or 3");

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
        raised(await session.request(becomeAdministrator));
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

function raised(response: IpmiResponse): void {
  const { parameterNotSupported, privilegeAboveLimit, insufficientPrivilege } = completion;
  const isDenied = response.completionCode === parameterNotSupported || response.completionCode === privilegeAboveLimit;
  dataOf(commands.setSessionPrivilege, isDenied ? { ...response, completionCode: insufficientPrivilege } : response);
}

function check(holds: boolean, setting: string, rule: string): void {
  if (!holds) throw new BmcError("InvalidSettings", `The BMC's ${setting} cannot be used. It must be ${rule}.`);
}
