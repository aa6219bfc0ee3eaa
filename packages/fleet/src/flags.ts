import { flag } from "@ingot/service";

export const serverRebootTimeoutFlag = flag.duration({
  description:
    "How long a machine may be silent before it is restarted. Give the controller and agent-api the same value.",
  default: "20m",
  min: "1s",
});

export const observeOnlyFlag = flag.boolean({
  description:
    "Switch, wipe and install nothing, and change no BMC. Each Server's ObserveOnly condition says what would be done. Give every service that has this flag the same value.",
});
