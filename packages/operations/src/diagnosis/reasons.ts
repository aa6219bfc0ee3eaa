import type { Glance, Stage, Standing } from "./types.ts";

type Entry = [standing: Standing, step: Stage, cause: string, remedy?: string];
type Table = Record<string, Entry>;

const doctor = "If it lasts, run ingot doctor.";
const askForWipe = "ask for a wipe, which destroys what is on the disks";
const adoptOrWipe = `Keep its system with ingot adopt, or ${askForWipe}.`;
const lookAtConsole = "Watch its console while it boots from the network.";

const life: Table = {
  NotAccepted: [
    "waiting",
    "Acceptance",
    "Nobody has accepted the machine, so Ingot only looks at it.",
    "Accept it with ingot accept. That wipes a machine that Ingot discovered.",
  ],
  AwaitingInspection: [
    "waiting",
    "Discovery",
    "The Server arrived accepted, and its disks have not been seen yet.",
    `If it is running, boot it from the network. Or ${askForWipe}.`,
  ],
  NoIdentity: ["stuck", "Discovery", "Its BMC does not say which machine this is.", "Set spec.hardware.system.uuid."],
  IdentityTaken: [
    "stuck",
    "Discovery",
    "Another Server is the same machine.",
    "Move spec.bmc to that Server, and delete this one.",
  ],
  IdentityDiffers: [
    "stuck",
    "Discovery",
    "Its BMC reports another UUID than the Server's name.",
    "Correct spec.bmc, or set spec.hardware.system.uuid.",
  ],
  WipePending: ["working", "Wipe", "A wipe is about to be ordered.", doctor],
  Wiping: ["working", "Wipe", "Its disks are being wiped."],
  RetryingWipe: ["working", "Wipe", "A wipe failed, and Ingot is trying again.", "Look at the disk that failed."],
  WipeFailed: [
    "stuck",
    "Wipe",
    "The wipe failed, so the server is quarantined.",
    "Mend or remove the disk that failed, or correct the wipe policy. Then ask for a wipe.",
  ],
  AgentOverdue: ["stuck", "Network boot", "The agent has been silent for the reboot time-out.", lookAtConsole],
  AwaitingBmc: ["working", "Wipe", "The disks are clean, and the agent is setting up the BMC."],
  PoweringOff: ["working", "Power", "The disks are clean, and the machine is being switched off.", doctor],
  Clean: ["fine", "Allocation", "The server is clean and free."],
  Warm: ["fine", "Allocation", "The server is clean and free, and waits in the agent."],
  Warming: ["working", "Network boot", "The machine is being started, to wait in the agent."],
  Inspecting: ["working", "Discovery", "The machine is being started, or looked at again."],
  Cordoned: [
    "waiting",
    "Allocation",
    "The server is cordoned, so no claim gets it.",
    "Let claims have it with ingot uncordon.",
  ],
  PoweredOnByRequest: [
    "waiting",
    "Power",
    "An operator switched the machine on, so no claim gets it.",
    "Switch it off.",
  ],
  PoweredOffByRequest: ["waiting", "Power", "An operator switched the machine off.", "Switch it on."],
  Reserved: ["working", "Allocation", "The server is being checked before it is handed out.", doctor],
  Booting: ["working", "Network boot", "The machine is due to boot from the network."],
  NeverBooted: [
    "stuck",
    "Network boot",
    "The machine was switched on, and never booted from the network.",
    "Check its console, its boot order and spec.pxeMode. Then restart it.",
  ],
  Installed: ["fine", "In use", "The machine is installed."],
  Releasing: ["working", "Release", "Its claim was deleted, and the wipe is about to begin.", doctor],
  WipeDelayed: [
    "waiting",
    "Release",
    "Its claim was deleted, and its class delays the wipe.",
    `Wait, restore the claim, or ${askForWipe}.`,
  ],
  AwaitingApproval: [
    "waiting",
    "Release",
    "Its claim was deleted, and its class wants the wipe approved.",
    `Restore the claim, or ${askForWipe}.`,
  ],
  HourlyLimit: [
    "waiting",
    "Release",
    "Its claim was deleted, and this hour's wipes are used up.",
    `Wait, restore the claim, or ${askForWipe}.`,
  ],
  DeletionPending: ["waiting", "Release", "The Server's deletion waits for its claim.", "Delete the claim."],
  Paused: [
    "waiting",
    "Allocation",
    "It is paused, so Ingot leaves it alone.",
    "Remove the annotation ingot.dev/paused or cluster.x-k8s.io/paused.",
  ],
};

const held: Table = {
  DataFound: ["waiting", "Wipe", "The disks hold data, and nobody has asked for a wipe.", adoptOrWipe],
  DisksMoved: [
    "waiting",
    "Wipe",
    "It has a disk that another Server lists.",
    `After a mainboard swap, run ingot replace. Otherwise ${askForWipe}.`,
  ],
  PoweredOnUnasked: [
    "stuck",
    "Power",
    "The server should be clean and off, but was found on.",
    `Boot it from the network, so that the agent can find its disks blank. Or ${askForWipe}.`,
  ],
  WarmAgentSilent: [
    "stuck",
    "Network boot",
    "The server should wait in the agent, but did not answer.",
    `Boot it from the network, or ${askForWipe}.`,
  ],
  BindingLost: [
    "stuck",
    "Release",
    "Its claim went away without a release, so it keeps its data.",
    `Restore the claim. ${adoptOrWipe}`,
  ],
  RestoredDuringInstall: [
    "stuck",
    "Install",
    "The Server was restored during an install, which may have finished since.",
    "If it is installed, annotate its claim ingot.dev/installed=true. Otherwise delete the claim, which wipes it.",
  ],
  UnknownBinding: [
    "stuck",
    "Allocation",
    "Its ServerBinding does not name the holder of its data.",
    "Delete the ServerBinding. That wipes nothing.",
  ],
};

const bmc = (cause: string, remedy: string): Entry => ["stuck", "Power", cause, remedy];

const power: Table = {
  CredentialsRejected: bmc(
    "The BMC rejected the user name or password.",
    "Correct the login in the Secret that spec.bmc names, or unlock the account on the BMC. It is tried again within about a minute.",
  ),
  CredentialsMissing: bmc("The BMC's login is missing.", "Create the Secret and keys that spec.bmc names."),
  SecretUnreadable: bmc("power-service may not read the BMC's Secret.", "Restore its role with helm upgrade."),
  InsufficientPrivilege: bmc(
    "The BMC's user is not an administrator.",
    "Raise its privilege on the BMC's LAN channel.",
  ),
  Unreachable: bmc(
    "The BMC does not answer.",
    "Check its address and cable, that IPMI over LAN or Redfish is on, and that power-service has a route to it.",
  ),
  Busy: bmc("The BMC has no free session.", "Close other sessions, or reset the BMC."),
  CertificateRejected: bmc(
    "The BMC's certificate is not trusted.",
    "Name its CA or pin its fingerprint in spec.bmc.tls.",
  ),
  SystemNotFound: bmc("The BMC has no System that is this machine.", "End spec.bmc.endpoint with the System's path."),
  NoCipherSuite: bmc(
    "The BMC takes no safe IPMI cipher suite.",
    "Turn on suite 17 or 3 on the BMC, or correct spec.bmc.cipherSuite.",
  ),
  InvalidSettings: bmc("spec.bmc cannot be used.", "Correct what the evidence names."),
  UnsupportedInterface: bmc("There is no driver for spec.bmc.interface.", "Set it to lanplus, lan or redfish."),
  NoImage: bmc("There is no ISO for virtual media.", "Add what the evidence names."),
  PowerChanging: bmc(
    "The BMC has said for over a minute that the power is changing.",
    "Look at the machine, or reset the BMC.",
  ),
  PowerUnchanged: bmc(
    "The BMC takes power commands, and the machine does not follow.",
    "Check its power supplies, or reset the BMC.",
  ),
};

const refusedProof = (cause: string, remedy: string): Entry => [
  "stuck",
  "Attestation",
  `Attestation was refused: ${cause}`,
  remedy,
];

const attestation: Table = {
  NotEnrolled: refusedProof(
    "the Server has no key for the verifier.",
    "Set the key in spec.identity, or change the attestation policy.",
  ),
  NoTpm: refusedProof(
    "the agent found no usable TPM.",
    "Turn on TPM 2.0 in its firmware, or change the attestation policy.",
  ),
  NoMachineKey: refusedProof(
    "the agent found no machine key.",
    "Give the machine its key, or change the attestation policy.",
  ),
  WrongTpm: refusedProof(
    "the caller has another TPM than the Server lists.",
    "Find out which machine it is. Only if the TPM was replaced, correct spec.identity.endorsementKey.",
  ),
  WrongKey: refusedProof(
    "the caller has another key than the Server lists.",
    "Find out which machine it is. Only if the key was replaced, correct spec.identity.machineKey.",
  ),
  ActivationFailed: refusedProof(
    "the caller does not have the TPM that it names.",
    "Look for another machine that uses this one's UUID and MAC.",
  ),
  TpmFailed: refusedProof("the TPM refused a command.", "Read its console, and check the TPM in its firmware."),
  UnknownNic: refusedProof(
    "it boots from a NIC that the Server does not list.",
    "If the NIC is its own, add the MAC to spec.hardware.network.",
  ),
  UntrustedVendor: refusedProof(
    "the TPM's maker is not trusted.",
    "Add the maker's CA to the policy's vendorCAs, if you trust it.",
  ),
  WrongPcr: refusedProof(
    "it booted something that the policy does not allow.",
    "Restore its firmware and boot settings, or allow the new PCR values.",
  ),
  CallbackFailed: refusedProof(
    "the key's holder is not at the machine's address.",
    "Check spec.identity.callbackAddress, and that agent-api can reach it.",
  ),
};

const refusedConfig = (cause: string, remedy: string): Entry => [
  "stuck",
  "Config",
  cause,
  `${remedy} The machine's next request gets the result.`,
];

const config: Table = {
  PatchFailed: refusedConfig(
    "A patch does not apply to the machine's config.",
    "Correct the patch that the evidence names.",
  ),
  ConfigNotPatchable: refusedConfig(
    "The machine's config cannot be patched.",
    "Correct the YAML in the claim's Secret, or remove the patches.",
  ),
  StrategicPatchesUnsupported: refusedConfig(
    "There are strategicPatches, and the config is not Talos's.",
    "Use configPatches.",
  ),
  SecretMissing: refusedConfig("The Secret with the machine's config is missing.", "Create it."),
  ClassMissing: refusedConfig("The class that the server was drawn from is gone.", "Create it again."),
  OwnerMissing: refusedConfig("Its MetalMachine has no Machine.", "Check Cluster API's controller."),
  BootstrapPending: [
    "working",
    "Config",
    "Its Machine has no bootstrap data yet.",
    "If it lasts, check the bootstrap provider.",
  ],
  NetworkInvalid: refusedConfig("The claim's network names a link that the server lacks.", "Correct spec.network."),
  NotIgnition: refusedConfig(
    "The machine asks for Ignition, and its config is not Ignition's.",
    "Correct the claim's Secret.",
  ),
  ConfigNotFetched: [
    "stuck",
    "Config",
    "The machine has not fetched its config within the reboot time-out.",
    "Check its console, and that its installer reads the config URL.",
  ],
};

const failedInstall = (cause: string, remedy: string): Entry => [
  "stuck",
  "Install",
  cause,
  `${remedy} Then reimage the claim, or delete its Machine.`,
];

const install: Table = {
  Installing: [
    "working",
    "Install",
    "The machine has its config, and has not reported that it is installed.",
    "If it is installed, annotate its claim ingot.dev/installed=true.",
  ],
  WritingImage: ["working", "Install", "The Image is being written."],
  RetryingInstall: ["working", "Install", "Writing the Image failed, and Ingot is trying again."],
  Starting: ["working", "Install", "The Image is written, and its system is due to start."],
  NeverReported: [
    "stuck",
    "Install",
    "The Image is written, and its system has not reported in.",
    "Check its console and network, and that the Image has cloud-init or Ignition.",
  ],
  ChecksumMismatch: failedInstall(
    "The Image reached the machine with the wrong checksum.",
    "Check the network between it and boot-service, its memory, and boot-service's cache.",
  ),
  DownloadFailed: failedInstall(
    "The machine could not download the Image.",
    "Check that it reaches boot-service's HTTP port.",
  ),
  DiskFailed: failedInstall("The disk failed while the Image was written.", "Replace it."),
  AttemptsUsedUp: failedInstall("The agent kept ending while it wrote the Image.", "Read its console."),
  NoRootDisk: failedInstall("No disk matches rootDevice.", "Correct rootDevice."),
  AmbiguousRootDisk: failedInstall("Several disks match rootDevice.", "Narrow rootDevice."),
  WipePolicyInvalid: failedInstall("A disk to keep is not there.", "Correct spec.wipePolicy.keep."),
  DiskTooSmall: failedInstall("The disk is too small for the Image.", "Choose another disk or Image."),
  ImageInvalid: failedInstall("The Image does not fit the disk's layout.", "Choose another Image."),
  RootDiskNotBlank: failedInstall("Data has turned up on the disk since the wipe.", "Find out whose it is."),
};

const join: Table = {
  NodeMissing: [
    "working",
    "Join",
    "The machine is installed, and its Node has not appeared.",
    "If it lasts, read its kubelet's log.",
  ],
  NodeNotReady: [
    "working",
    "Join",
    "Its Node is not Ready.",
    "If it lasts, check the cluster's network add-on and the kubelet's log.",
  ],
  Draining: ["working", "Release", "Its Node is being drained."],
  DrainBlocked: [
    "stuck",
    "Release",
    "Its Node cannot be drained.",
    "Let its pods be evicted, or annotate the claim ingot.dev/skip-drain.",
  ],
};

const unallocated = (cause: string, remedy: string): Entry => ["stuck", "Allocation", cause, remedy];

const pending: Table = {
  NoServerAvailable: unallocated(
    "No server that matches the claim's class is clean and free.",
    "Accept, uncordon or release a server that matches, or widen the class.",
  ),
  ServerNotAvailable: unallocated(
    "The server that the claim names is not clean and free.",
    "Ask why about that server, or wait for it.",
  ),
  ServerNotFound: unallocated(
    "The server that the claim names does not exist.",
    "Boot that machine, or make a new claim for another.",
  ),
  ClassNotFound: unallocated(
    "The class that the claim names does not exist.",
    "Create it, or make a new claim for another.",
  ),
  ClassInvalid: unallocated("The claim's class is invalid.", "Correct its selector or expression."),
  NoRootDisk: unallocated("No disk of a free server matches rootDevice.", "Correct rootDevice."),
  SubnetNotFound: unallocated("The claim's Subnet does not exist.", "Create it."),
  SubnetNotReady: unallocated("The claim's Subnet is not ready.", "Mend what its Ready condition says."),
  SubnetFull: unallocated("The claim's Subnet has no free address.", "Widen its staticPools."),
  ServerMissing: unallocated("The claim's Server is gone.", "Restore it from a backup, or delete the claim."),
  RecordsMissing: unallocated(
    "Its Server's records do not name the claim.",
    "Restore them, or delete the claim, which then wipes nothing.",
  ),
  BindingConflict: unallocated("Its Server holds its data, but is bound to another.", "Delete that ServerBinding."),
  ConfigMissing: [
    "stuck",
    "Config",
    "The claim's config is missing.",
    "Create the Secret that configSecretRef names, in the claim's namespace.",
  ],
  EnvironmentNotReady: [
    "stuck",
    "Download",
    "The claim's Environment is missing or not ready.",
    "Create or mend the Environment.",
  ],
  ImageNotReady: ["stuck", "Download", "The claim's Image is missing or not ready.", "Create or mend the Image."],
  WaitingForCluster: [
    "working",
    "Allocation",
    "The claim waits for its cluster.",
    "If it lasts, look at the cluster's conditions.",
  ],
};

const files: Table = {
  Fetching: ["working", "Download", "boot-service is fetching the file that the machine needs."],
  ChecksumMismatch: [
    "stuck",
    "Download",
    "The file that the machine needs does not have its checksum.",
    "Correct the checksum in the Image or Environment, or replace the file at its URL.",
  ],
  DownloadFailed: [
    "stuck",
    "Download",
    "boot-service cannot fetch the file that the machine needs.",
    "Check its URL, and that boot-service can reach that server.",
  ],
};

const serverReasons: Table = { ...life, ...held, ...power, ...attestation, ...config, ...install, ...join };

/** Each table has a last resort, for a rare reason or one of a newer release. */
function lookUp(table: Table, lastResort: Entry): (reason: string) => Glance {
  return (reason) => {
    const [standing, step, cause, remedy = ""] =
      (Object.hasOwn(table, reason) ? table[reason] : undefined) ?? lastResort;
    return { standing, step, reason, cause, remedy };
  };
}

const seeEvidence = "Mend what the evidence names.";

export const explainPower = lookUp(power, bmc("The BMC fails.", seeEvidence));
export const explainProof = lookUp(
  attestation,
  refusedProof(
    "its proof does not hold.",
    "Boot it again. If that repeats, look for another machine that poses as this one.",
  ),
);
export const explainJoin = lookUp(join, ["stuck", "Join", "The machine cannot join its cluster.", seeEvidence]);
export const explainFile = lookUp(files, [
  "stuck",
  "Download",
  "The Image or Environment cannot be used.",
  seeEvidence,
]);
export const explainPending = lookUp(
  { ...serverReasons, ...pending },
  unallocated("The claim cannot have a server yet.", seeEvidence),
);

export function explainServer(reason: string, ready: boolean, step: Stage): Glance {
  const lastResort: Entry = ready
    ? ["working", step, "The machine is on its way."]
    : ["stuck", step, "The machine cannot go on.", seeEvidence];
  return lookUp(serverReasons, lastResort)(reason);
}

export const unseenByController: Glance = {
  standing: "working",
  step: "Discovery",
  reason: "NoStatus",
  cause: "The controller has not seen it yet.",
  remedy: doctor,
};
