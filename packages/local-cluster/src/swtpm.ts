import { once } from "node:events";
import { mkdir } from "node:fs/promises";
import { connect, type Socket } from "node:net";
import { reservePort } from "./ports.ts";
import { type RunningProcess, startProcess } from "./process.ts";
import { findProgram } from "./programs/find.ts";

export interface SoftwareTpm extends AsyncDisposable {
  /** Starts it anew, as when its machine does, and gives the way to send it commands. It keeps its keys. */
  powerOn: () => Promise<(command: Buffer) => Promise<Buffer>>;
}

function exchange(socket: Socket, command: Buffer): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    let response = Buffer.alloc(0);
    const onClose = (): void => reject(new Error("swtpm has stopped"));
    const onData = (chunk: Buffer): void => {
      response = Buffer.concat([response, chunk]);
      if (response.length < 6 || response.length < response.readUInt32BE(2)) return;
      socket.off("data", onData).off("close", onClose);
      resolve(response);
    };
    if (socket.destroyed) onClose();
    else socket.on("data", onData).on("close", onClose).write(command);
  });
}

/** A real TPM 2.0 in software, whose state is in `dir`. */
export function softwareTpm(dir: string): SoftwareTpm {
  let running: RunningProcess | undefined;
  let isDisposed = false;
  let last: Promise<unknown> = Promise.resolve();

  /** A machine may lose power while its TPM is starting, and two processes cannot share the state. */
  function afterStopping<T>(work: () => T | Promise<T>): Promise<T> {
    const result = last.then(() => running?.stop({ grace: 0 })).then(work);
    last = result.catch(() => undefined);
    return result;
  }

  async function start(): ReturnType<SoftwareTpm["powerOn"]> {
    if (isDisposed) throw new Error("This TPM has been disposed of.");
    const [command, port] = await Promise.all([findProgram("swtpm"), reservePort(), mkdir(dir, { recursive: true })]);
    const args = [
      ...["socket", "--tpm2", "--tpmstate", `dir=${dir}`, "--flags", "not-need-init,startup-clear"],
      ...["--server", `type=tcp,bindaddr=127.0.0.1,port=${port}`],
    ];
    running = startProcess({ name: "swtpm", command, args });
    let socket!: Socket;
    await running.ready(() => once((socket = connect(port, "127.0.0.1").on("error", () => undefined)), "connect"));
    return (bytes) => exchange(socket, bytes);
  }

  return {
    powerOn: () => afterStopping(start),
    [Symbol.asyncDispose]: () =>
      afterStopping(() => {
        isDisposed = true;
      }),
  };
}
