import { expect, test } from "@jest/globals";
import { createLogger } from "./logger.ts";

test("secrets are redacted in fields, messages and errors, and the line stays JSON", () => {
  let line = "";
  const log = createLogger("test", "info", { write: (text) => (line = text) });
  const err = new Error('GET "http://boot/configdata?token=hunter2&uuid=7" with Bearer hunter2');
  log.warn({ token: "hunter2", bmc: { user: "admin", password: "hunter2" }, err }, "nats://me:hun@hunter2@nats:4222");

  expect(line).not.toContain("hunter2");
  expect(JSON.parse(line)).toMatchObject({
    level: "warn",
    service: "test",
    bmc: { user: "admin", password: "[redacted]" },
    err: { message: 'GET "http://boot/configdata?token=[redacted]&uuid=7" with Bearer [redacted]' },
    msg: "nats://[redacted]@nats:4222",
  });
});
