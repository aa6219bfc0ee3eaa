import type { Bmc } from "../bmc.ts";
import { BmcError } from "../error.ts";
import { queued } from "../queued.ts";
import { bootOnce } from "../redfish/boot.ts";
import { connector, type RedfishTls } from "../redfish/connect.ts";
import { parseEndpoint } from "../redfish/endpoint.ts";
import { Http } from "../redfish/http.ts";
import { inspect } from "../redfish/inspect.ts";
import { setLocator } from "../redfish/locator.ts";
import { checkImageUrl, ejectMedia, insertMedia } from "../redfish/media.ts";
import { powerOf, setPower, shutDown } from "../redfish/power.ts";
import { Session } from "../redfish/session.ts";
import { parseUuid, systemFinder } from "../redfish/systems.ts";
import { Visit, type Resource } from "../redfish/visit.ts";

export interface RedfishOptions {
  /** A host, a "host:port", or a URL that may name one System. Only a URL can ask for plain http. */
  endpoint: string;
  port?: number | undefined;
  user: string;
  password: string;
  /** Unless set, the certificate must be from a public CA. */
  tls?: RedfishTls | undefined;
  /** The machine's, in either byte order. It chooses among several Systems. Anything that is no UUID is ignored. */
  uuid?: string | undefined;
  /** For one request, 30 seconds unless set. The limits on tasks and whole calls are multiples of it. */
  timeoutMs?: number;
  /** Called before each request but a login or logout. If it disposes of the driver, nothing is sent. */
  beforeSend?: () => void;
}

const isForbidden = (error: unknown): error is BmcError =>
  error instanceof BmcError && error.reason === "InsufficientPrivilege";

/** Redfish. Nothing is sent until the first call. */
export function redfish(options: RedfishOptions): Bmc {
  const { timeoutMs = 30_000 } = options;
  const { origin, systemPath } = parseEndpoint(options.endpoint, options.port);
  const session = new Session(new Http({ origin, connect: connector(origin, options.tls), timeoutMs }), options);
  const readSystem = systemFinder(systemPath, parseUuid(options.uuid));

  async function withSystem<T>(act: (visit: Visit, system: Resource) => T | Promise<T>): Promise<T> {
    const visit = new Visit(session, origin.host, timeoutMs);
    try {
      return await act(visit, await readSystem(visit));
    } catch (error) {
      // A session keeps the rights that it began with, so a mended role needs a new one.
      if (isForbidden(error)) await session.end();
      throw error;
    }
  }

  /** For what takes a licence or a right of its own. To lack one must not make the queue rest the power calls too. */
  function withExtra(act: (visit: Visit, system: Resource) => Promise<void>): Promise<void> {
    return withSystem((visit, system) =>
      act(visit, system).catch((error: unknown) => {
        if (!isForbidden(error)) throw error;
        throw new BmcError("Unsupported", `${error.message} If it is one, check the BMC's licence.`);
      }),
    );
  }

  return queued({
    power: () => withSystem(powerOf),
    setPower: (to) => withSystem((visit, system) => setPower(visit, system, to)),
    bootFromNetworkOnce: (mode) => withSystem((visit, system) => bootOnce(visit, system, "network", mode)),
    shutDown: () => withSystem(shutDown),
    setLocator: (on) => withExtra((visit, system) => setLocator(visit, system, on)),
    inspect: () => withSystem(inspect),
    async bootFromMediaOnce(url) {
      checkImageUrl(url);
      await withExtra(async (visit, system) => {
        await insertMedia(visit, system, url);
        // Read again, since some BMCs offer a CD boot only while they hold one.
        await bootOnce(visit, await visit.get(system.path), "media");
      });
    },
    ejectMedia: (prefix) => withExtra((visit, system) => ejectMedia(visit, system, prefix)),
    [Symbol.asyncDispose]: () => session[Symbol.asyncDispose](),
  });
}
