import { once } from "node:events";
import { request, type IncomingMessage } from "node:http";
import { text } from "node:stream/consumers";
import type { Claim } from "./claims.ts";
import { inTurn } from "./dice.ts";
import type { Rig } from "./hall.ts";
import { sleep } from "./waiting.ts";
import type { World } from "./world.ts";

/** Asks until the answer is a yes or a no. Gives the body of a yes. */
async function ask(from: Rig, method: string, url: string, signal: AbortSignal): Promise<string | undefined> {
  for (;;) {
    try {
      const call = request(url, { method, localAddress: from.bmc.host, agent: false, signal }).end();
      const [response] = (await once(call, "response")) as [IncomingMessage];
      const [status = 500, body] = [response.statusCode, await text(response)];
      if (status < 500 && status !== 429) return status === 200 ? body : undefined;
    } catch {
      // metadata-service is down.
    }
    await sleep(500, signal);
  }
}

/**
 * The next machine in the hall uses the URLs that `rig` was given for a claim that is installed or deleted. With
 * `marks` it also says that the install is over, which would strand the machine's next claim if Ingot believed it.
 */
export async function replay(world: World, rig: Rig, claim: Claim, { marks }: { marks: boolean }): Promise<void> {
  const { hall, judge, journal, signal } = world;
  const thief = inTurn(hall.rigs, hall.rigs.indexOf(rig) + 1);
  const urlOf = (name: string): string => {
    const url = new RegExp(`ingot\\.${name}=(\\S+)`).exec(claim.commandLine ?? "")?.[1];
    if (!url) throw new Error(`The installer of ${claim.name} was given no ingot.${name}.`);
    return url;
  };
  const config = await ask(thief, "GET", urlOf("config"), signal);
  journal.note(thief.name, `replayed the URL that ${rig.name} had for ${claim.name}`);
  journal.count("replayed URLs");
  if (config !== undefined) judge.replayAnswered(thief.name, config);
  if (marks) await ask(thief, "POST", urlOf("installed"), signal);
}
