/** The script asks for something that is not simulated. No `||` catches this, so it cannot pass unnoticed. */
export class UnsupportedScript extends Error {
  constructor(problem: string, loader = "iPXE") {
    super(`The simulated ${loader} cannot run this script: ${problem}`);
  }
}
