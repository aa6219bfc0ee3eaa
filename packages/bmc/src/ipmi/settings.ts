import { bareHost } from "@ingot/endpoint";
import { BmcError } from "../error.ts";
import { cipherSuites, type CipherSuite, type CipherSuiteId } from "./cipher-suites.ts";
import { defaultPort } from "./commands.ts";
import { maxPasswordLength, maxUserLength } from "./handshake.ts";
import type { Account } from "./login.ts";
import { fieldLength } from "./version-1-5.ts";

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

interface Settings {
  host: string;
  port: number;
  account: Account;
  suites: CipherSuite[];
  retransmitMs: number;
}

/** Fills in the defaults, and refuses what IPMI cannot carry. */
export function settingsOf(options: LanOptions): Settings {
  const { port = defaultPort, retransmitMs = 1000 } = options;
  const host = bareHost(options.host);
  const account = { user: Buffer.from(options.user), password: Buffer.from(options.password) };
  const suites = cipherSuites.filter(({ id }) => id === (options.cipherSuite ?? id));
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
  return { host, port, account, suites, retransmitMs };
}

function check(holds: boolean, setting: string, rule: string): void {
  if (!holds) throw new BmcError("InvalidSettings", `The BMC's ${setting} cannot be used. It must be ${rule}.`);
}
