import { FitAddon } from "@xterm/addon-fit";
import { Terminal } from "@xterm/xterm";
import "@xterm/xterm/css/xterm.css";
import { ownToken } from "../api/session.ts";

export type LinkState = { state: "opening" | "open" } | { state: "closed"; reason: string; message: string };

const chunkBytes = 4096;

/** A terminal answers these by typing, and a machine must not type into its own shell in the person's name. */
function ignoreQueries({ parser }: Terminal): void {
  const ignore = (): boolean => true;
  for (const query of [
    { final: "c" },
    { prefix: ">", final: "c" },
    { final: "n" },
    { prefix: "?", final: "n" },
    { intermediates: "$", final: "p" },
    { prefix: "?", intermediates: "$", final: "p" },
  ]) {
    parser.registerCsiHandler(query, ignore);
  }
  parser.registerDcsHandler({ intermediates: "$", final: "q" }, ignore);
  // 8 makes a link, whose target need not be what it shows. The others read and set colours.
  for (const command of [4, 8, 10, 11, 12]) parser.registerOscHandler(command, ignore);
}

/** A terminal in the page, and its WebSocket to the machine's serial port. */
export class SerialLink {
  readonly #terminal = new Terminal({
    fontSize: 14,
    fontFamily: "ui-monospace, Menlo, Consolas, monospace",
    scrollback: 5000,
  });
  readonly #resizing: ResizeObserver;
  #socket: WebSocket | undefined;

  constructor(parent: HTMLElement, onLeave: () => void) {
    const fit = new FitAddon();
    this.#terminal.loadAddon(fit);
    ignoreQueries(this.#terminal);
    this.#terminal.open(parent);
    this.#resizing = new ResizeObserver(() => fit.fit());
    this.#resizing.observe(parent);
    this.#terminal.onData((text) => {
      const bytes = new TextEncoder().encode(text);
      for (let at = 0; at < bytes.length; at += chunkBytes) this.#send(bytes.subarray(at, at + chunkBytes));
    });
    // The terminal takes Tab, so the keyboard needs another way out.
    this.#terminal.attachCustomKeyEventHandler((event) => {
      if (!(event.ctrlKey && event.key === "]")) return true;
      onLeave();
      return false;
    });
  }

  connect(server: string, takeOver: boolean, tell: (state: LinkState) => void): void {
    this.disconnect();
    const socket = (this.#socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}/serial`));
    let ending: LinkState = {
      state: "closed",
      reason: "",
      message:
        "The connection was lost. If it never opens, check that your proxy passes WebSockets and the Host header.",
    };
    tell({ state: "opening" });
    socket.binaryType = "arraybuffer";
    socket.onopen = () => socket.send(JSON.stringify({ server, takeOver, token: ownToken() }));
    socket.onclose = () => tell(ending);
    socket.onmessage = ({ data }: MessageEvent<string | ArrayBuffer>) => {
      if (typeof data !== "string") {
        this.#terminal.write(new Uint8Array(data));
        return;
      }
      const news = JSON.parse(data) as LinkState;
      if (news.state === "closed") ending = news;
      else this.#terminal.focus();
      tell(news);
    };
  }

  sendBreak(): void {
    this.#send("break");
  }

  disconnect(): void {
    if (!this.#socket) return;
    this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket.close();
  }

  dispose(): void {
    this.disconnect();
    this.#resizing.disconnect();
    this.#terminal.dispose();
  }

  #send(message: string | Uint8Array<ArrayBuffer>): void {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(message);
  }
}
