/**
 * The name that firmware meant: relative, with forward slashes, and without the DHCP end mark (0xFF) that some ROMs
 * copy along with option 67. Undefined for a name that tries to leave the root.
 */
export function normalizeFileName(requested: string): string | undefined {
  const segments = requested
    .replace(/\xff+$/, "")
    .split(/[/\\]/)
    .filter((segment) => segment !== "" && segment !== ".");
  return segments.includes("..") ? undefined : segments.join("/");
}
