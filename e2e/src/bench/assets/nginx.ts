import { readFile, writeFile } from "node:fs/promises";
import { userInfo } from "node:os";
import { join } from "node:path";
import { findProgram, reservePort, startProcess } from "@ingot/local-cluster";

export interface Nginx extends AsyncDisposable {
  url: string;
  workerPid: number;
}

/** Serves `root` on loopback with one worker, set up as for any large static files. */
export async function startNginx(root: string): Promise<Nginx> {
  const port = await reservePort();
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${kind};`);
  const config = `
    daemon off;
    ${process.getuid?.() === 0 ? `user ${userInfo().username};` : ""}
    worker_processes 1;
    pid nginx.pid;
    error_log stderr;
    events { worker_connections 16384; }
    http {
      access_log off;
      sendfile on;
      tcp_nopush on;
      ${temporary.join(" ")}
      server { listen 127.0.0.1:${port} backlog=4096; root .; }
    }`;
  await writeFile(join(root, "nginx.conf"), config);
  await using undo = new AsyncDisposableStack();
  const args = ["-p", root, "-c", "nginx.conf", "-e", "stderr"];
  const master = undo.use(startProcess({ name: "nginx", command: await findProgram("nginx"), args }));
  const url = `http://127.0.0.1:${port}`;
  await master.ready(() => fetch(url, { method: "HEAD" }));
  const workerPid = Number(await readFile(`/proc/${master.pid}/task/${master.pid}/children`, "utf8"));
  const parts = undo.move();
  return { url, workerPid, [Symbol.asyncDispose]: () => parts.disposeAsync() };
}
