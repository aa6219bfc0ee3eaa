/** Both ends are included. */
interface ByteRange {
  start: number;
  end: number;
}

/** The one range that a Range header asks for. RFC 9110 lets a server answer anything else with the whole file. */
export function parseRange(header: string | undefined, size: number): ByteRange | "whole" | "unsatisfiable" {
  const [, first = "", last = ""] = /^bytes=(\d*)-(\d*)$/i.exec(header ?? "") ?? [];
  if (!first && !last) return "whole";
  if (first && last && Number(last) < Number(first)) return "whole";
  const start = first ? Number(first) : Math.max(size - Number(last), 0);
  const end = first && last ? Math.min(Number(last), size - 1) : size - 1;
  return start < size ? { start, end } : "unsatisfiable";
}
