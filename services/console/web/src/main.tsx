import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { resumeSession } from "./api/session.ts";
import { App } from "./app.tsx";
import "./styles/base.css";
import "./styles/parts.css";
import "./styles/fleet.css";
import "./styles/server.css";

void resumeSession();
createRoot(document.getElementById("root") ?? document.body).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
