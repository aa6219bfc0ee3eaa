import { join } from "node:path";

/**
 * setpriv's arguments, before a command. The namespaces have no names, and process 1 dies with its parent. So however
 * a run ends, the kernel ends every process in them and removes every link and mount.
 */
export const ISOLATE = [
  ...["--pdeathsig", "KILL"],
  ...["unshare", "--net", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc"],
  ...["sh", join(import.meta.dirname, "scripts/enter")],
];

/** No proxy is within reach of a namespace. */
export function withoutProxies(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !/_proxy$/i.test(name)));
}
