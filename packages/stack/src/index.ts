export { type ServiceName, type StackOptions } from "./options.ts";
export { type ProcessName, type Stack, startStack } from "./stack.ts";
