export { labContext } from "./context.ts";
export { MIB } from "./disk-image.ts";
export { buildInstaller } from "./installer.ts";
export { ingot, type LabStack, serverOf, startLabStack } from "./lab-stack.ts";
export { twinMachine, uefiMachine } from "./machines.ts";
export { type LabNetwork, startNetwork } from "./network.ts";
export { afterBoot, soon, story } from "./story.ts";
export { makeTunDevice, TalosPeer } from "./talos-peer.ts";
export { createVm, type Vm } from "./vm.ts";
