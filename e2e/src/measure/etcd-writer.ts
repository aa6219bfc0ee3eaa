import { once } from "node:events";
import { connect, type IncomingHttpHeaders } from "node:http2";
import { BinaryWriter, WireType } from "@bufbuild/protobuf/wire";
import { dialEtcd } from "@ingot/local-cluster";

/** etcd takes 128 operations and 1.5 MiB in one transaction. */
const PER_TRANSACTION = 100;

export type Entry = [key: string, value: string];

/** A TxnRequest whose `success` (2) holds a `request_put` (2) for each `key` (1) and `value` (2), in a gRPC frame. */
function transaction(entries: Entry[]): Buffer {
  const writer = new BinaryWriter();
  const field = (number: number): BinaryWriter => writer.tag(number, WireType.LengthDelimited);
  for (const [key, value] of entries) {
    field(2).fork();
    field(2).fork();
    field(1).string(key);
    field(2).string(value).join().join();
  }
  const frame = Buffer.concat([Buffer.alloc(5), writer.finish()]);
  frame.writeUInt32BE(frame.length - 5, 1);
  return frame;
}

/** Stores the entries in the local etcd that runs in `dir`, as restoring a backup would: past the API server. */
export async function writeToEtcd(dir: string, entries: Iterator<Entry>): Promise<void> {
  const socket = await dialEtcd(dir);
  const session = connect("http://localhost", { createConnection: () => socket });
  using _session = { [Symbol.dispose]: () => session.destroy() };
  const headers = { ":method": "POST", ":path": "/etcdserverpb.KV/Txn", "content-type": "application/grpc" };
  const remaining = Iterator.from({ next: () => entries.next() });
  for (let batch; (batch = remaining.take(PER_TRANSACTION).toArray()).length > 0;) {
    const call = session.request({ ...headers, te: "trailers" }).end(transaction(batch));
    // A refusal comes in the headers, and success in the trailers.
    let outcome: IncomingHttpHeaders = {};
    const note = (fields: IncomingHttpHeaders): void => void (outcome = fields);
    await once(call.on("response", note).on("trailers", note).resume(), "close");
    if (outcome["grpc-status"] !== "0") throw new Error(`etcd refused a write: ${String(outcome["grpc-message"])}`);
  }
}
