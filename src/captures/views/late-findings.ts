/** An answer that never came is found later than the frame that asked for it, so that frame's packets do not know of it. */

/** Gives each such finding to the first packet of its frame. */
export function withLateFindings<Packet extends { frame: number; part?: number; findings: unknown[] }>(
  packets: Packet[],
  findings: (Packet["findings"][number] & { frames: number[] })[],
): Packet[] {
  const marked = new Set(packets.filter((packet) => packet.findings.length > 0).map(({ frame }) => frame));
  return packets.map((packet, index) => {
    const isFirst = !packet.part && packets[index - 1]?.frame !== packet.frame;
    if (!isFirst || marked.has(packet.frame)) return packet;
    return { ...packet, findings: findings.filter(({ frames }) => frames[0] === packet.frame) };
  });
}
