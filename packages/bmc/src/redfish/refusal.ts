import { BmcError } from "../error.ts";
import type { Reply } from "./http.ts";
import { at, listAt, stringAt } from "./json.ts";

export const isSuccess = ({ status }: Reply): boolean => status >= 200 && status < 300;

/** The resource or the method does not exist. */
export const isAbsent = ({ status }: Reply): boolean => [404, 405, 501].includes(status);

/** The request was not carried out, and another way to ask may be. */
export const isDeclined = (reply: Reply): boolean => reply.status === 400 || isAbsent(reply);

export const mentions = ({ body }: Reply, words: RegExp): boolean => words.test(JSON.stringify(body ?? ""));

/** Only the identifiers of a BMC's messages are quoted. Their text repeats what was sent, passwords and tokens too. */
export function messageIds(body: unknown): string {
  const messages = [...listAt(body, "error", "@Message.ExtendedInfo"), ...listAt(body, "Messages")];
  const ids = [...messages.map((message) => stringAt(message, "MessageId")), stringAt(at(body, "error"), "code")];
  const wellFormed = ids.filter((id) => id !== undefined && /^\w{1,32}(\.\d{1,4}){1,3}\.\w{1,64}$/.test(id));
  return wellFormed.length > 0 ? ` (${[...new Set(wellFormed)].slice(0, 3).join(", ")})` : "";
}

/** `what` continues "refused to". */
export function refusal(host: string, what: string, reply: Reply): BmcError {
  const cause = `The BMC at ${host} refused to ${what}, with status ${reply.status}${messageIds(reply.body)}.`;
  if (mentions(reply, /PasswordChangeRequired/)) {
    return new BmcError("CredentialsRejected", `${cause} Change the account's first password on the BMC.`);
  }
  if (reply.status === 403) {
    return new BmcError("InsufficientPrivilege", `${cause} Make the user an administrator.`);
  }
  if (reply.status === 429 || reply.status === 503) {
    return new BmcError("Busy", `${cause} It is busy or starting. If this lasts, reset it.`);
  }
  return new BmcError("CommandFailed", `${cause} If this lasts, see the BMC's log, reset it or update its firmware.`);
}

export function lacks(host: string, what: string, remedy: string): BmcError {
  return new BmcError("Unsupported", `The BMC at ${host} offers no ${what}. ${remedy}`);
}
