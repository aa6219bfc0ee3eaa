import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { onPath } from "@ingot/local-cluster";
import { type Browser, chromium, type Page } from "playwright-core";

export async function launchChromium(): Promise<Browser> {
  const [executablePath] = process.env.CHROMIUM
    ? [process.env.CHROMIUM]
    : ["chromium", "chromium-browser", "google-chrome"].flatMap((name) => onPath(name));
  if (!executablePath)
    throw new Error(
      "Chromium is not on PATH. Install it, as with `apt-get install chromium`, or set CHROMIUM to its path.",
    );
  // Chromium calls its maker at each start, unless no name resolves.
  const args = [
    "--disable-gpu",
    "--disable-quic",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  ];
  return chromium.launch({ executablePath, args });
}

export interface Visit extends AsyncDisposable {
  page: Page;
}

/** A person's own browser. Disposing of it fails if a script failed, or a page asked anything of another origin. */
export async function visit(browser: Browser, url: string): Promise<Visit> {
  const context = await browser.newContext({
    viewport: { width: 1360, height: 820 },
    locale: "en-GB",
    timezoneId: "UTC",
  });
  context.setDefaultTimeout(60_000);
  const faults: string[] = [];
  context.on("weberror", (error) => faults.push(error.error().message));
  context.on("dialog", (dialog) => {
    faults.push(`A script opened a dialog: ${dialog.message()}`);
    void dialog.dismiss();
  });
  context.on("console", (message) => {
    if (message.type() === "error" && !message.text().startsWith("Failed to load resource"))
      faults.push(message.text());
  });
  context.on("request", (request) => {
    const isOwn = new URL(request.url()).origin === new URL(url).origin;
    if (!isOwn && !request.isNavigationRequest()) faults.push(`A page asked for ${request.url()}`);
  });
  const page = await context.newPage();
  await page.goto(url);
  return {
    page,
    async [Symbol.asyncDispose]() {
      await context.close();
      if (faults.length > 0) throw new Error(faults.join("\n"));
    },
  };
}

const axeFile = fileURLToPath(new URL("../../node_modules/axe-core/axe.min.js", import.meta.url));

/** Holds the page to axe's accessibility rules, light and dark. With SCREENSHOTS, it also saves both in that folder. */
export async function inspect(page: Page, name: string): Promise<void> {
  await page.evaluate(await readFile(axeFile, "utf8"));
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    const dir = process.env.SCREENSHOTS;
    if (dir) await page.screenshot({ path: join(dir, `${name}-${colorScheme}.png`) });
    const faults = await page.evaluate<string[]>(
      "axe.run().then(({ violations }) => violations.map(({ help, nodes }) => `${help}: ${nodes[0].html.slice(0, 200)}`))",
    );
    if (faults.length > 0) throw new Error(`The page ${name}, ${colorScheme}:\n${faults.join("\n")}`);
  }
}
