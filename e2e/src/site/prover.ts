import { create, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import { type CallOptions, ConnectError } from "@connectrpc/connect";
import { type ProvenMethod, requestDigest } from "@ingot/pki/proof";
import { InventorySchema, type ProofSchema } from "@ingot/proto";
import type { Machine } from "@ingot/simulator";
import { Attester } from "@ingot/tpm";
import { type AgentClient, bearer, inventoryOf } from "./agent-client.ts";

/** The reason that a call is refused for. */
export const reasonOf = (call: Promise<unknown>): Promise<string> =>
  call.then(
    () => "not refused",
    (error: unknown) => ConnectError.from(error).metadata.get("ingot-reason") ?? String(error),
  );

/** Speaks by hand for a machine that is switched off, with that machine's TPM if it has one. */
export class Prover {
  session: CallOptions;
  readonly attester: Attester | undefined;
  /** An encoded inventory that is the machine's. */
  readonly inventory: Uint8Array;
  readonly #client: AgentClient;

  private constructor(
    client: AgentClient,
    session: CallOptions,
    attester: Attester | undefined,
    inventory: Uint8Array,
  ) {
    this.#client = client;
    this.session = session;
    this.attester = attester;
    this.inventory = inventory;
  }

  static async register(client: AgentClient, { uuid, macs: [mac = ""], quirks }: Machine): Promise<Prover> {
    const port = await quirks.tpmChip();
    const inventory = toBinary(InventorySchema, create(InventorySchema, inventoryOf(uuid, mac)));
    return new Prover(
      client,
      (await client.register(uuid, mac)).session,
      port && (await Attester.open(port)),
      inventory,
    );
  }

  async prove(
    method: ProvenMethod,
    request: Uint8Array,
  ): Promise<{ request: Uint8Array; proof: MessageInitShape<typeof ProofSchema> }> {
    const { nonce, tpm } = await this.#client.rpc.getChallenge({ tpm: this.attester?.identity }, this.session);
    return {
      request,
      proof: { nonce, tpm: tpm && (await this.attester?.answer(tpm, requestDigest(method, nonce, request))) },
    };
  }

  async attest(): Promise<void> {
    const { sessionToken } = await this.#client.rpc.attest(await this.prove("Attest", this.inventory), this.session);
    this.session = bearer(sessionToken);
  }
}
