import { openSync, writeSync } from "node:fs";

// The kernel refuses a record of more than about 1,000 bytes, and a character takes up to four.
const MAX_CHARACTERS = 220;
const DAEMON_NOTICE = "<29>";

/** Logs through the kernel, which writes to every console. /dev/console is only the last one named. */
export function openConsole(): (message: string) => void {
  const kmsg = openSync("/dev/kmsg", "w");
  return (message) => {
    for (const record of kernelRecords(message)) writeSync(kmsg, record);
  };
}

export function kernelRecords(message: string): string[] {
  const pieces = message.replace(/\p{Cc}/gu, " ").match(new RegExp(`.{1,${MAX_CHARACTERS}}`, "gsu")) ?? [];
  return pieces.map((piece) => `${DAEMON_NOTICE}ingot: ${piece}\n`);
}
