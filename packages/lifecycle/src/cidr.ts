export const withoutPrefix = (cidr: string): string => cidr.replace(/\/\d+$/, "");
