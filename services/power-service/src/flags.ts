import { observeOnlyFlag } from "@ingot/fleet";
import { flag } from "@ingot/service";

export const flags = {
  ipmiPxeMethod: flag.enum({
    description: "The firmware mode that IPMI asks for with a network boot, unless the Server sets spec.pxeMode.",
    values: ["uefi", "bios"],
    default: "uefi",
  }),
  powerPollInterval: flag.duration({
    description: "How often each BMC's power is read.",
    default: "5m",
    min: "100ms",
  }),
  shutdownTimeout: flag.duration({
    description: "How long a machine gets to shut down gracefully. Then the action fails, and the power stays on.",
    default: "5m",
    min: "1s",
  }),
  mediaUrl: flag.url({
    description: "boot-service's HTTP port as BMCs reach it, such as http://10.0.0.1:8081. Virtual media needs it.",
  }),
  observeOnly: observeOnlyFlag,
  enableLeaderElection: flag.boolean({
    description: "Share the BMCs among the live replicas. Turn it off only for a single replica, which then takes all.",
    default: true,
  }),
  testPowerSimulatedExplicitFailureProb: flag.probability({
    description: "For tests: the chance that a call to a management API fails with an error.",
    default: 0,
  }),
  testPowerSimulatedSilentFailureProb: flag.probability({
    description: "For tests: the chance that a call to a management API is not sent, and its result is made up.",
    default: 0,
  }),
};
