import type { Command } from "commander";

export function addSerialCommand(_program: Command): void {
  // Filled in next.
}
