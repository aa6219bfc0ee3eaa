export interface Command {
  /** As the IPMI 2.0 specification names it. */
  name: string;
  netFn: number;
  command: number;
}

const chassis = 0x00;
const app = 0x06;
const storage = 0x0a;
const transport = 0x0c;

export const commands = {
  getChassisStatus: { name: "Get Chassis Status", netFn: chassis, command: 0x01 },
  chassisControl: { name: "Chassis Control", netFn: chassis, command: 0x02 },
  chassisIdentify: { name: "Chassis Identify", netFn: chassis, command: 0x04 },
  setBootOptions: { name: "Set System Boot Options", netFn: chassis, command: 0x08 },
  getBootOptions: { name: "Get System Boot Options", netFn: chassis, command: 0x09 },
  getDeviceId: { name: "Get Device ID", netFn: app, command: 0x01 },
  getSystemGuid: { name: "Get System GUID", netFn: app, command: 0x37 },
  getAuthCapabilities: { name: "Get Channel Authentication Capabilities", netFn: app, command: 0x38 },
  getSessionChallenge: { name: "Get Session Challenge", netFn: app, command: 0x39 },
  activateSession: { name: "Activate Session", netFn: app, command: 0x3a },
  setSessionPrivilege: { name: "Set Session Privilege Level", netFn: app, command: 0x3b },
  closeSession: { name: "Close Session", netFn: app, command: 0x3c },
  getChannelInfo: { name: "Get Channel Info", netFn: app, command: 0x42 },
  setUserAccess: { name: "Set User Access", netFn: app, command: 0x43 },
  getUserAccess: { name: "Get User Access", netFn: app, command: 0x44 },
  setUserName: { name: "Set User Name", netFn: app, command: 0x45 },
  getUserName: { name: "Get User Name", netFn: app, command: 0x46 },
  setUserPassword: { name: "Set User Password", netFn: app, command: 0x47 },
  activatePayload: { name: "Activate Payload", netFn: app, command: 0x48 },
  deactivatePayload: { name: "Deactivate Payload", netFn: app, command: 0x49 },
  getPayloadInstance: { name: "Get Payload Instance Info", netFn: app, command: 0x4b },
  getCipherSuites: { name: "Get Channel Cipher Suites", netFn: app, command: 0x54 },
  getFruSize: { name: "Get FRU Inventory Area Info", netFn: storage, command: 0x10 },
  readFruData: { name: "Read FRU Data", netFn: storage, command: 0x11 },
  getLanParameter: { name: "Get LAN Configuration Parameters", netFn: transport, command: 0x02 },
} as const satisfies Record<string, Command>;

type Code = Pick<Command, "netFn" | "command">;

export function isCommand(message: Code, { netFn, command }: Code): boolean {
  return message.netFn === netFn && message.command === command;
}

export const completion = {
  ok: 0x00,
  parameterNotSupported: 0x80,
  privilegeAboveLimit: 0x81,
  busy: 0xc0,
  invalidCommand: 0xc1,
  badLength: 0xc7,
  notPresent: 0xcb,
  invalidField: 0xcc,
  insufficientPrivilege: 0xd4,
  notInThisState: 0xd5,
} as const;

export const privilege = { user: 2, operator: 3, administrator: 4, noAccess: 0x0f } as const;

/** Stands for the channel that a request arrives on. */
export const currentChannel = 0x0e;
export const lanMedium = 0x04;
export const lanParameter = { address: 3, port: 8 } as const;
export const passwordOperation = { disable: 0, enable: 1, set: 2 } as const;
export const defaultPort = 623;
