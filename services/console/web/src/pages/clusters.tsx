import { counted } from "@ingot/operations/text";
import type { ClusterRow, ClusterRow_Addon, ClusterRow_Pool } from "@ingot/proto/console";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { listFeed, useFeed } from "../api/feed.ts";
import { api } from "../api/session.ts";
import { Empty, Facts, Fed, Heading } from "../parts/frame.tsx";
import { SearchBox, useParameter, withWords } from "../parts/search.tsx";
import { Mark, Ready } from "../parts/standing.tsx";
import { Table, usePaged } from "../parts/table.tsx";

const kinds: Record<string, string> = {
  TenantControlPlane: "hosted",
  ManagedCluster: "external",
  Cluster: "Cluster API",
};

const poolColumns: Record<string, (pool: ClusterRow_Pool) => ReactNode> = {
  Pool: ({ name }) => <Link href={`/claims?q=${encodeURIComponent(name)}`}>{name}</Link>,
  State: ({ readiness }) => <Ready readiness={readiness} />,
  Nodes: ({ readyReplicas, replicas }) => `${readyReplicas} of ${replicas} ready`,
  Class: ({ serverClass }) => serverClass,
  Image: ({ image }) => image,
};

const addonColumns: Record<string, (addon: ClusterRow_Addon) => ReactNode> = {
  "Add-on": ({ name }) => name,
  State: ({ readiness }) => <Ready readiness={readiness} />,
  Objects: ({ objects }) => objects || "",
  Violations: ({ violations, violationCount }) => (
    <>
      {violationCount === 0 && <span className="muted">None</span>}
      {violations.map(({ compliance, object, message, audit }, index) => (
        <p key={index}>
          <Mark tone={audit ? "waiting" : "bad"}>
            <b>{compliance}</b>
            {audit && " (audit)"}: {object && `${object}: `}
            {message}
          </Mark>
        </p>
      ))}
      {violationCount > violations.length && (
        <p className="muted">And {violationCount - violations.length} more, in its ClusterAddon's status.</p>
      )}
    </>
  ),
};

const isTroubled = ({ controlPlane, pools, addons }: ClusterRow): boolean =>
  [controlPlane ?? [], pools, addons].flat().some(({ readiness }) => !readiness?.ready);

function Cluster({ cluster }: { cluster: ClusterRow }): ReactNode {
  const { kind, namespace, name, controlPlane: plane, pools, addons } = cluster;
  const title = `${namespace}/${name}`;
  return (
    <article className="card" aria-label={title}>
      <h2>
        {title} <span className="tag">{kinds[kind]}</span>
      </h2>
      <Facts
        facts={{
          "Control plane": plane ? (
            <Ready readiness={plane.readiness} />
          ) : (
            <span className="muted">Known here only from its pools and add-ons</span>
          ),
          Version: plane?.version,
          Replicas: plane?.replicas && `${plane.readyReplicas} of ${plane.replicas} ready`,
          Endpoint: plane?.endpoint,
          "Data store": plane?.dataStore,
        }}
      />
      {pools.length > 0 ? (
        <Table label={`Pools of ${kind} ${title}`} rows={pools} columns={poolColumns} />
      ) : (
        <p className="muted">No pools. A NodePool gives it nodes.</p>
      )}
      {addons.length > 0 ? (
        <Table label={`Add-ons of ${kind} ${title}`} rows={addons} columns={addonColumns} />
      ) : (
        <p className="muted">No add-ons. An Addon selects clusters by their labels.</p>
      )}
    </article>
  );
}

function Clusters({ all }: { all: ClusterRow[] }): ReactNode {
  const [query] = useParameter("q");
  const found = withWords(all, query, ({ key, pools, addons }) => [
    key,
    ...[...pools, ...addons].map(({ name }) => name),
  ]);
  const [shown, more] = usePaged(found.sort((a, b) => Number(isTroubled(b)) - Number(isTroubled(a))));
  return (
    <>
      <div className="toolbar">
        <SearchBox label="Search by cluster, pool or add-on" />
        <span className="muted" role="status">
          {counted(found.length, "cluster")}
        </span>
      </div>
      {shown.map((cluster) => (
        <Cluster key={cluster.key} cluster={cluster} />
      ))}
      {more}
    </>
  );
}

export function ClustersPage(): ReactNode {
  const [feed] = useState(() => listFeed((options) => api.watchClusters({}, options)));
  return (
    <>
      <Heading title="Clusters" />
      <Fed live={useFeed(feed)}>
        {({ rows }) =>
          rows.length > 0 ? (
            <Clusters all={rows} />
          ) : (
            <Empty title="No clusters yet">
              Apply a TenantControlPlane to have Ingot host a control plane, or a ManagedCluster for one that you run. A
              NodePool then gives it nodes.
            </Empty>
          )
        }
      </Fed>
    </>
  );
}
