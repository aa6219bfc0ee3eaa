import { flag } from "@ingot/service";

export const serverRebootTimeoutFlag = flag.duration({
  description:
    "How long a machine may be silent before it is restarted. Give the controller and agent-api the same value.",
  default: "20m",
  min: "1s",
});
