import type { GetSessionResponse } from "@ingot/proto/console";
import { type ReactNode, useState } from "react";
import { Link, Route, Switch, useLocation } from "wouter";
import { listFeed } from "./api/feed.ts";
import { api, ownToken, signOut, useSession } from "./api/session.ts";
import { FleetPage } from "./fleet/page.tsx";
import icon from "./icon.svg";
import { ClaimPage } from "./pages/claim.tsx";
import { ClaimsPage } from "./pages/claims.tsx";
import { ClassesPage } from "./pages/classes.tsx";
import { ClustersPage } from "./pages/clusters.tsx";
import { ImagesPage } from "./pages/images.tsx";
import { SignIn } from "./pages/sign-in.tsx";
import { Empty } from "./parts/frame.tsx";
import { ThemePicker } from "./parts/theme.tsx";
import { ServerPage } from "./server/page.tsx";

const sections = { Fleet: "/", Classes: "/classes", Claims: "/claims", Images: "/images", Clusters: "/clusters" };

function Header({ person }: { person: GetSessionResponse }): ReactNode {
  const [path] = useLocation();
  const section = `/${path.split("/")[1] ?? ""}`.replace("/servers", "/");
  return (
    <header className="top">
      <a className="skip" href="#main">
        Skip to the content
      </a>
      <span className="brand" title={`Ingot ${person.version}`}>
        <img src={icon} alt="" /> Ingot
      </span>
      <nav aria-label="Sections">
        {Object.entries(sections).map(([name, href]) => (
          <Link key={href} href={href} aria-current={href === section ? "page" : undefined}>
            {name}
          </Link>
        ))}
      </nav>
      <span className="who" title={person.username}>
        {person.username.replace(/^system:serviceaccount:(.*):/, "$1/")}
      </span>
      {!person.mayChangeServers && (
        <span className="tag" title="Your roles do not let you change every Server.">
          read-only
        </span>
      )}
      <ThemePicker />
      {ownToken() && <button onClick={signOut}>Sign out</button>}
    </header>
  );
}

function SignedIn({ person }: { person: GetSessionResponse }): ReactNode {
  // It outlives its page, so that the way back from a server shows the fleet at once. It does not outlive the person.
  const [fleet] = useState(() => listFeed((options) => api.watchFleet({}, options)));
  return (
    <>
      <Header person={person} />
      <main id="main" tabIndex={-1}>
        <Switch>
          <Route path="/">
            <FleetPage feed={fleet} />
          </Route>
          <Route path="/servers/:name/:tab?">
            {({ name, tab }) => <ServerPage key={name} name={name} tab={tab ?? ""} />}
          </Route>
          <Route path="/classes" component={ClassesPage} />
          <Route path="/claims" component={ClaimsPage} />
          <Route path="/claims/:kind/:namespace/:name">
            {({ kind, namespace, name }) => (
              <ClaimPage key={[kind, namespace, name].join()} {...{ kind, namespace, name }} />
            )}
          </Route>
          <Route path="/images" component={ImagesPage} />
          <Route path="/clusters" component={ClustersPage} />
          <Route>
            <Empty title="There is no such page">
              <Link href="/">Go to the fleet</Link>
            </Empty>
          </Route>
        </Switch>
      </main>
    </>
  );
}

export function App(): ReactNode {
  const session = useSession();
  if (session.state === "asking") return null;
  return session.state === "in" ? <SignedIn person={session.person} /> : <SignIn why={session.why} />;
}
