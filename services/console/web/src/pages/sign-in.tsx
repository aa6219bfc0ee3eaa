import { type ReactNode, useState } from "react";
import { signIn } from "../api/session.ts";
import icon from "../icon.svg";

export function SignIn({ why }: { why: string }): ReactNode {
  const [token, setToken] = useState("");
  return (
    <main className="sign-in">
      <title>Sign in · Ingot</title>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          void signIn(token);
        }}
      >
        <h1 className="brand">
          <img src={icon} alt="" /> Ingot
        </h1>
        <label className="field">
          Kubernetes token
          <input
            type="password"
            autoComplete="off"
            autoFocus
            required
            value={token}
            onChange={({ target }) => setToken(target.value)}
          />
        </label>
        {why && (
          <p className="note bad" role="alert">
            {why}
          </p>
        )}
        <button className="primary">Sign in</button>
        <p className="muted">
          You can see and do what your own roles allow. For a ServiceAccount's token, run{" "}
          <code>kubectl create token NAME</code>. Behind a sign-in proxy, load the page again.
        </p>
      </form>
    </main>
  );
}
