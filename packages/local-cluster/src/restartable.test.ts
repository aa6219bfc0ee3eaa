import { expect, test } from "@jest/globals";
import { isRunning } from "./is-running.ts";
import { restartable } from "./restartable.ts";

test("a server that was killed a moment ago is started anew, although its probe still passes", async () => {
  const server = restartable({ name: "sleeper", command: "sleep", args: ["600"] }, () => Promise.resolve());
  await using _stop = { [Symbol.asyncDispose]: server.stop };
  await server.start();
  const killed = server.pid();
  await server.start();
  expect(server.pid()).toBe(killed);

  process.kill(killed, "SIGKILL");
  // Without a turn of the event loop, in which Node would learn of the end.
  while (isRunning(killed));
  await server.start();
  expect(isRunning(server.pid())).toBe(true);
});
