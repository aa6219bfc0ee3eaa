import type { LldpFrame } from "@ingot/agent-core";

/** What a NIC is plugged into. */
export interface Cable {
  speedMbps: number;
  /** What the switch says of itself. Without this it does not speak LLDP. */
  lldp?: { systemName: string; portId: string; portDescription?: string; vlan?: number };
}

const SWITCH_MAC = Buffer.from("02005e5157c4", "hex");
const TO_NEAREST_BRIDGE = Buffer.concat([Buffer.from("0180c200000e", "hex"), SWITCH_MAC, Buffer.of(0x88, 0xcc)]);

function tlv(type: number, bytes: number[], text = ""): Buffer {
  const value = Buffer.concat([Buffer.from(bytes), Buffer.from(text)]);
  return Buffer.concat([Buffer.of((type << 1) | (value.length >> 8), value.length & 0xff), value]);
}

function frameOf({ systemName, portId, portDescription, vlan = 0 }: NonNullable<Cable["lldp"]>): Buffer {
  const [macSubtype, nameSubtype, bridge] = [4, 5, 4];
  return Buffer.concat([
    TO_NEAREST_BRIDGE,
    tlv(1, [macSubtype, ...SWITCH_MAC]),
    tlv(2, [nameSubtype], portId),
    tlv(3, [0, 120]),
    tlv(4, [], portDescription),
    tlv(5, [], systemName),
    tlv(7, [0, bridge, 0, bridge]),
    tlv(127, [0x00, 0x80, 0xc2, 1, vlan >> 8, vlan & 0xff]),
    tlv(0, []),
  ]);
}

/** The frames that switches have sent since the last call. The first come one interval after it is made. */
export function switchFrames(
  wiring: { readonly cables: (Cable | undefined)[]; readonly lldpEveryMs: number },
  indexOf: (nic: number) => number,
): () => LldpFrame[] {
  let spokeAt = performance.now();
  return () => {
    if (performance.now() - spokeAt < wiring.lldpEveryMs) return [];
    spokeAt = performance.now();
    return wiring.cables.flatMap((cable, nic) =>
      cable?.lldp ? { index: indexOf(nic), frame: frameOf(cable.lldp) } : [],
    );
  };
}
