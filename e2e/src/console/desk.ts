import { eventually } from "@ingot/local-cluster";
import type { StackOptions } from "@ingot/stack";
import { machineServiceNames } from "@ingot/stack/options";
import type { Browser, Locator } from "playwright-core";
import { Site } from "../site/site.ts";
import { launchChromium, visit, type Visit } from "./browser.ts";

/** The real stack with its console, a browser, and an operator's token. */
export class Desk implements AsyncDisposable {
  readonly site: Site;
  readonly browser: Browser;
  readonly token: string;

  private constructor(site: Site, browser: Browser, token: string) {
    this.site = site;
    this.browser = browser;
    this.token = token;
  }

  static async open(options: StackOptions = {}): Promise<Desk> {
    await using undo = new AsyncDisposableStack();
    const browser = undo.use(await launchChromium());
    const site = undo.use(await Site.open({ services: [...machineServiceNames, "console"], ...options }));
    const token = await site.stack.tokenFor({ name: "operator", roles: ["ingot-operator", "ingot-bmc-logins"] });
    undo.move();
    return new Desk(site, browser, token);
  }

  get url(): string {
    return `http://${this.site.stack.addresses.console}`;
  }

  /** By a link that signs in. */
  visit(path: string, token = this.token): Promise<Visit> {
    return visit(this.browser, `${this.url}${path}${token && `#token=${token}`}`);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.browser.close();
    await this.site[Symbol.asyncDispose]();
  }
}

/** Waits until the element's text has each of these. */
export function shows(locator: Locator, ...texts: (string | RegExp)[]): Promise<void> {
  return eventually(async () => {
    const text = (await locator.allInnerTexts()).join("\n");
    const missing = texts.find((each) => !(typeof each === "string" ? text.includes(each) : each.test(text)));
    if (missing) throw new Error(`Expected ${String(missing)} in ${String(locator)}, which shows:\n${text}`);
  });
}
