import { Code, ConnectError } from "@connectrpc/connect";
import { type IpmiTransport, readFirmwareVersion, setUpBmc } from "@ingot/bmc";
import type { Attempt } from "@ingot/proto";
import type { Agent } from "./agent.ts";
import { messageOf } from "./text.ts";
import { within } from "./timing.ts";

const STORE_TRIES = 4;

type Login = Awaited<ReturnType<typeof setUpBmc>> & { firmwareVersion: string };

/** Creates Ingot's user on the BMC, in-band. Undefined if there is no BMC or it would not cooperate. */
export async function createBmcLogin({ host, timing, log }: Agent, signal: AbortSignal): Promise<Login | undefined> {
  const givenUp = new AbortController();
  async function create(): Promise<Login | undefined> {
    const transport = await host.ipmi();
    if (!transport) return undefined;
    const whileWanted: IpmiTransport = async (request) => {
      signal.throwIfAborted();
      givenUp.signal.throwIfAborted();
      return transport(request);
    };
    const firmwareVersion = await readFirmwareVersion(whileWanted).catch(() => "");
    return { ...(await setUpBmc(whileWanted)), firmwareVersion };
  }

  try {
    return await within(create(), timing.bmcMs, signal);
  } catch (error) {
    signal.throwIfAborted();
    log(`Could not create a BMC user: ${messageOf(error)}`);
    return undefined;
  } finally {
    givenUp.abort();
  }
}

/** Whether agent-api has the login. Rejects only if the wipe has to stop. */
export async function storeBmcLogin(
  { session, log }: Agent,
  attempt: Attempt,
  { address, port, user, password, firmwareVersion }: Login,
  signal: AbortSignal,
): Promise<boolean> {
  try {
    const request = { attempt, address, port, user, password, firmwareVersion };
    await session.call((client, options) => client.setBmc(request, options), signal, STORE_TRIES);
    log(`Created the user ${user} on the BMC at ${address}`);
    return true;
  } catch (error) {
    signal.throwIfAborted();
    log(`Could not store the BMC login: ${Code[ConnectError.from(error).code]}`);
    return false;
  }
}
