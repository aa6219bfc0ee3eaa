import { Code, ConnectError, createClient } from "@connectrpc/connect";
import { createGrpcTransport, Http2SessionManager } from "@connectrpc/connect-node";
import { eventually } from "@ingot/local-cluster";
import { legacy } from "@ingot/proto/sidero";
import { askDhcp, DhcpClient } from "../site/dhcp-client.ts";
import { AgentClient, bearer, inventoryOf } from "../site/index.ts";
import { portOf, type Scene } from "./flood.ts";
import { bootOptions } from "./udp/dhcp.ts";

/** A connection has room for 16 streams, and one is kept for calls. */
const streamsPerConnection = 15;

export interface Tally {
  madeUp: number;
  refusedAtCap: number;
}

/** Makes up one machine after another, and keeps an order stream open for each that is let in. */
export class Forger implements Disposable {
  readonly #scene: Scene;
  readonly #tally: Tally;
  readonly #stock: Http2SessionManager;
  readonly #clients: AgentClient[] = [];
  #streams = 0;
  /** The session of the last machine that was let in. */
  #session: ReturnType<typeof bearer> | undefined;

  constructor(scene: Scene, tally: Tally) {
    [this.#scene, this.#tally] = [scene, tally];
    this.#stock = new Http2SessionManager(`http://${scene.site.stack.addresses.http}`);
  }

  [Symbol.dispose](): void {
    this.#stock.abort();
    for (const client of this.#clients) client[Symbol.dispose]();
  }

  async makeUp(): Promise<void> {
    const { site, random } = this.#scene;
    const [uuid, mac] = [random.uuid(), random.mac()];
    await askDhcp([portOf(site.stack.addresses.dhcp)], new DhcpClient("10.78.0.1", mac).discover(bootOptions(random)));
    this.#tally.madeUp++;
    try {
      await (random.oneIn(4) ? this.#asStockAgent(uuid, mac) : this.#asAgent(uuid, mac));
    } catch (error) {
      if (!(error instanceof ConnectError)) throw error;
      if (error.rawMessage.includes("--max-unaccepted-servers")) this.#tally.refusedAtCap++;
      else if (error.code === Code.InvalidArgument || error.code === Code.Unauthenticated) throw error;
      // Those that were let in go on calling, which has agent-api ask the API server.
      if (this.#session)
        await this.#client()
          .rpc.reportAddresses({}, this.#session)
          .catch(() => undefined);
    }
  }

  #client(): AgentClient {
    const index = Math.floor(this.#streams / streamsPerConnection);
    return (this.#clients[index] ??= new AgentClient(this.#scene.site.stack));
  }

  async #asAgent(uuid: string, mac: string): Promise<void> {
    const client = this.#client();
    const token = bearer(await eventually(() => client.bootToken(uuid, mac)));
    const { sessionToken } = await client.rpc.register({ inventory: inventoryOf(uuid, mac) }, token);
    this.#session = bearer(sessionToken);
    this.#streams++;
    // It takes its first order, and never reads another.
    await client.rpc.watchOrders({}, this.#session)[Symbol.asyncIterator]().next();
  }

  async #asStockAgent(uuid: string, mac: string): Promise<void> {
    const transport = createGrpcTransport({ baseUrl: this.#stock.authority, sessionManager: this.#stock });
    const hardware = { system: { uuid }, network: { interfaces: [{ name: "eth0", mac }] } };
    await createClient(legacy.Agent, transport).createServer({ hardware });
  }
}
