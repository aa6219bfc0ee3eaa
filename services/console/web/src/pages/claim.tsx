import type { ClaimRow } from "@ingot/proto/console";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { useFeed, wholeFeed } from "../api/feed.ts";
import { api, explain } from "../api/session.ts";
import { Dialog } from "../parts/dialog.tsx";
import { Empty, Facts, Fed, Heading } from "../parts/frame.tsx";
import { ServerLink } from "../parts/links.tsx";
import { Why } from "../parts/standing.tsx";
import { Age } from "../parts/time.tsx";

function ReleaseDialog({ claim, onClose }: { claim: ClaimRow; onClose: () => void }): ReactNode {
  const { namespace, name, uid, server, pool } = claim;
  const [fault, setFault] = useState("");
  return (
    <Dialog
      title={`Release ${namespace}/${name}${fault ? "" : "?"}`}
      action={fault ? undefined : "Release"}
      destructive
      onAction={() =>
        void api
          .releaseClaim({ namespace, name, uid, server })
          .then(onClose, (error: unknown) => setFault(explain(error)))
      }
      onClose={onClose}
    >
      {fault ? (
        <p className="note bad" role="alert">
          {fault}
        </p>
      ) : server ? (
        <p className="note bad">
          This deletes the claim and wipes all disks of server <b className="mono">{server}</b>. That cannot be undone.
        </p>
      ) : (
        <p>This deletes the claim. It has no server, so nothing is wiped.</p>
      )}
      {pool && !fault && <p>The pool {pool} will make another claim in its place.</p>}
    </Dialog>
  );
}

export function ClaimPage({ kind, namespace, name }: { kind: string; namespace: string; name: string }): ReactNode {
  const [feed] = useState(() => wholeFeed((options) => api.watchClaim({ kind, namespace, name }, options)));
  const [releasing, setReleasing] = useState<ClaimRow>();
  const live = useFeed(feed);
  const claim = live.data?.claim;
  return (
    <>
      <Heading title={`${namespace}/${name}`}>
        {claim?.kind === "ServerClaim" && (
          <button disabled={claim.deleting} onClick={() => setReleasing(claim)}>
            Release
          </button>
        )}
      </Heading>
      {releasing && <ReleaseDialog claim={releasing} onClose={() => setReleasing(undefined)} />}
      <Fed live={live}>
        {({ diagnosis }) =>
          claim ? (
            <>
              <Facts
                facts={{
                  Kind: (
                    <>
                      {claim.kind} {claim.deleting && <span className="tag">being released</span>}
                    </>
                  ),
                  "Asks for": claim.wants,
                  System: claim.system,
                  Server: claim.server && <ServerLink name={claim.server} />,
                  Addresses: claim.addresses.join(", "),
                  Pool: claim.pool,
                  Made: <Age time={claim.created} suffix=" ago" />,
                }}
              />
              <Why diagnosis={diagnosis} />
            </>
          ) : (
            <Empty title="There is no such claim">
              It may have been released. <Link href="/claims">See all claims</Link>.
            </Empty>
          )
        }
      </Fed>
    </>
  );
}
