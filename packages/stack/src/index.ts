export { machineServiceNames, type ServiceName, serviceNames, type StackOptions } from "./options.ts";
export { type ProcessName, type Stack, startStack } from "./stack.ts";
