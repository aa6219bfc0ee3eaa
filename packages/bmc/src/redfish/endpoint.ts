import { isIPv6 } from "node:net";
import { BmcError } from "../error.ts";

export interface Endpoint {
  /** Every request goes to this origin, and to no other. */
  origin: URL;
  /** The System that the endpoint names, if it does. */
  systemPath?: string;
}

const shape = /^(?:(https?):\/\/)?([\w.-]{1,253}|\[[\da-f:.]{2,45}])(?::(\d{1,5}))?(\/[\w.~%:+@/-]{0,512})?$/i;
const wholeService = /^(\/redfish(\/v1(\/Systems)?)?)?\/?$/i;
const oneSystem = /^\/redfish\/v1\/Systems\/[^/]+\/?$/i;

// The endpoint is never quoted, since a mistaken one may hold a password.
function invalid(remedy: string): BmcError {
  return new BmcError("InvalidSettings", `The BMC's endpoint cannot be used. ${remedy}`);
}

/** A `port` of 0 is none. */
export function parseEndpoint(text: string, port = 0): Endpoint {
  const [, scheme = "https", host = "", ownPort, path = ""] = shape.exec(isIPv6(text) ? `[${text}]` : text) ?? [];
  if (ownPort !== undefined && port !== 0 && Number(ownPort) !== port) {
    throw invalid(`It names port ${ownPort}, and the port setting is ${port}. Drop one of the two.`);
  }
  const chosen = ownPort ?? (port === 0 ? "" : String(port));
  const url = host ? URL.parse(`${scheme}://${host}:${chosen}${path}`) : null;
  if (!url || url.port === "0") {
    throw invalid("Give a host, a host:port or an https URL, with no login or query, and a port from 1 to 65535.");
  }
  const origin = new URL(url.origin);
  if (wholeService.test(url.pathname)) return { origin };
  if (oneSystem.test(url.pathname)) return { origin, systemPath: url.pathname };
  throw invalid("Drop its path, or name one System, such as /redfish/v1/Systems/1.");
}

const maxLinkLength = 1024;

/** The path and query of a link that the BMC gave. One that leads elsewhere would take the login with it. */
export function pathWithin(origin: URL, link: string): string {
  const url = link.length <= maxLinkLength ? URL.parse(link, origin.href) : null;
  if (url?.origin === origin.origin) return url.pathname + url.search;
  throw new BmcError(
    "BadResponse",
    `The BMC at ${origin.host} points to ${url ? url.origin.slice(0, 128) : "a malformed address"}, which is not followed. ` +
      "If that is the BMC's own address, make it the endpoint.",
  );
}
