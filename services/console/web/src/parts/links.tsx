import type { ReactNode } from "react";
import { Link } from "wouter";

export const serverPath = (name: string): string => `/servers/${encodeURIComponent(name)}`;

export function ServerLink({ name }: { name: string }): ReactNode {
  return (
    name && (
      <Link className="mono" href={serverPath(name)}>
        {name}
      </Link>
    )
  );
}
