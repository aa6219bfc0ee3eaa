import { servers } from "@ingot/api";
import { figure } from "../../bench/benchmark.ts";
import { type Flood, loopback } from "../flood.ts";
import { Load } from "../load.ts";
import { logins, startHostileBmc } from "./hostile-bmc.ts";
import { udpSockets } from "./pump.ts";

/** power-service backs off from a BMC that talks nonsense, and gives up on one that refuses its login. */
const patienceMs = 2000;

export const ipmi: Flood = {
  summary: "BMCs that send power-service mutated replies, in the handshake and in the session, signed and not",
  set: () => ({ "power-service": { "power-poll-interval": "100ms" } }),
  async run({ site, random, sizes, signal, realBoot }) {
    await using undo = new AsyncDisposableStack();
    const count = Math.min(32, Math.ceil(sizes.datagrams / 2000));
    const bmcs = await Promise.all(Array.from({ length: count }, async () => undo.use(await startHostileBmc(random))));
    const sum = (field: "read" | "signed"): number => bmcs.reduce((total, bmc) => total + bmc[field], 0);

    await using load = new Load(signal);
    for (const bmc of bmcs) {
      const name = random.uuid();
      let turn = 0;
      const nextLogin = (): { endpoint: string; port: number; user?: string; pass?: string } => {
        const login = logins[turn++ % logins.length];
        return { endpoint: loopback, port: bmc.port, user: login?.name, pass: login?.password };
      };
      await site.kube.create(servers, { metadata: { name }, spec: { accepted: true, bmc: nextLogin() } });
      load.repeat(async () => {
        // A new login makes it try again at once.
        if (performance.now() - bmc.askedAt > patienceMs)
          await site.kube.patch(servers, name, { spec: { bmc: nextLogin() } });
      }, patienceMs);
    }
    await load.until(() => sum("read") >= sizes.datagrams / 10);
    await Promise.all([realBoot(), load.until(() => sum("read") >= sizes.datagrams && sum("signed") > 0)]);
    const sockets = (await Promise.all(bmcs.map(({ port }) => udpSockets(port, "peer")))).flat();
    return [
      figure("ipmi: mutated datagrams read", sum("read"), { atLeast: sizes.datagrams }),
      figure(
        "ipmi: dropped unread by sockets that are still open",
        sockets.reduce((total, { drops }) => total + drops, 0),
        { atMost: 0 },
      ),
      figure("ipmi: signed with the session's key", sum("signed")),
    ];
  },
};
