export {
  machineServiceNames,
  type ServiceName,
  serviceNames,
  type StackOptions,
  unattendedServiceNames,
} from "./options.ts";
export { type ProcessName, type Stack, startStack } from "./stack.ts";
