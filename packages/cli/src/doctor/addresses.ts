import type { Advertisement } from "@ingot/fleet";
import { examine, failed, type Finding, ok, skipped, together, type Verdict } from "./finding.ts";
import type { Patient } from "./patient.ts";
import { ask, pinAt, tftpSize, whyUnreachable } from "./reach.ts";

interface Listener {
  subject: string;
  service: string;
  address: string;
  /** Rejects if nothing answers. */
  isOurs: (target: { address: string; signal: AbortSignal }) => Promise<boolean>;
}

function listenersOf(told: Advertisement): Listener[] {
  const http = (subject: string, address: string): Listener => ({
    ...{ subject, service: "boot-service", address },
    isOurs: async (target) => {
      const { text } = await ask(target, "GET", "/boot.ipxe");
      // Sidero serves this path too, with a script that has no such rounds.
      return text.includes(` http://${told.boot}/ipxe?`) && text.includes("set round:int32");
    },
  });
  return [
    http("http", told.boot),
    ...(told.endpoint === told.boot ? [] : [http("http for agents", told.endpoint)]),
    {
      ...{ subject: "agent-api", service: "agent-api", address: told.agentApi },
      isOurs: async (target) => told.agentApiPins.includes(await pinAt(target)),
    },
    {
      ...{ subject: "metadata", service: "metadata-service", address: told.metadata },
      isOurs: async (target) => {
        // The wrong method is refused before any machine is looked up.
        const { status, text } = await ask(target, "GET", "/installed");
        if (status === 502) throw new Error("what listens there cannot pass the request on");
        return text.startsWith("Use POST for /installed");
      },
    },
  ];
}

async function checkListener(patient: Patient, { service, address, isOurs }: Listener): Promise<Verdict> {
  const sent = `Machines are sent to ${address}`;
  try {
    if (await isOurs({ address, signal: patient.patience() })) return ok(`${sent}, where ${service} answers.`);
    const remedy = "Correct global.endpoint, or move whatever has that address and port.";
    return failed(`${sent}, but what answers there is not this installation's ${service}.`, remedy);
  } catch (error) {
    const remedy =
      `Check that ${service} runs, and that global.endpoint leads to boot-service. ` +
      "If the boot network is closed to this host, check from one that is on it.";
    return failed(`${sent}, but ${whyUnreachable(error)}.`, remedy);
  }
}

async function checkTftp(patient: Patient, { tftp: address, offered }: Advertisement): Promise<Verdict> {
  const [program] = Object.values(offered);
  if (!address)
    return skipped(
      "boot-service has no IPv4 address, so it answers no PXE.",
      "If machines need PXE, set global.pxeEndpoint.",
    );
  if (!program) return skipped("There is no boot program to ask for.", "See the check assets.");
  const isOurs: Listener["isOurs"] = async (target) => (await tftpSize(target, program)) > 0;
  return checkListener(patient, { subject: "tftp", service: "boot-service", address, isOurs });
}

export async function checkAddresses(patient: Patient): Promise<Finding[]> {
  const told = await patient.advertised();
  return together(
    examine("tftp", () => checkTftp(patient, told)),
    ...listenersOf(told).map((listener) => examine(listener.subject, () => checkListener(patient, listener))),
  );
}
