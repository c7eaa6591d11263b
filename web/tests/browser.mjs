// Chromium or Firefox on the built app, and a server that hosts it under a sub-path.
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, readdirSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { createServer } from "node:http";
import { basename, delimiter, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const SITE = join(ROOT, "target/web");
export const DISK = pathToFileURL(join(SITE, "springlab.html")).href;

/** What the native program prints. */
export const native = (...args) => execFileSync(join(ROOT, "target/debug/springlab"), [...args, "--lang", "en"]);

/** @type {boolean} */
export const IS_FIREFOX = process.env.SPRINGLAB_BROWSER === "firefox";

/** Where Firefox puts downloads, of which Playwright hears nothing. @type {string} */
const DOWNLOADS = mkdtempSync(join(tmpdir(), "springlab-downloads-"));
process.on("exit", () => rmSync(DOWNLOADS, { recursive: true, force: true }));

/** @returns {Promise<[string, Buffer]>} the name and bytes of the next file to arrive there whole */
async function nextDownload() {
  for (let tries = 0; tries < 600; tries++) {
    await sleep(100);
    const [name, ...others] = readdirSync(DOWNLOADS);
    if (!name || others.length > 0 || name.endsWith(".part") || !statSync(join(DOWNLOADS, name), { throwIfNoEntry: false })?.size) continue;
    const bytes = readFileSync(join(DOWNLOADS, name));
    rmSync(join(DOWNLOADS, name));
    return [name, bytes];
  }
  throw new Error("nothing was downloaded");
}

/** @param {string[]} names @returns {string} the first of these programs that is on the PATH */
function find(...names) {
  const found = names.flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name))).find(existsSync);
  if (!found) throw new Error(`${names[0]} is not on the PATH`);
  return found;
}

/** @param {{ webgl?: boolean }} [options] @returns {Promise<import("playwright-core").Browser>} */
export function launch({ webgl = true } = {}) {
  if (IS_FIREFOX) {
    // Firefox has no WebGL when it is headless, so it runs on a virtual display.
    const firefoxUserPrefs = { "webgl.force-enabled": webgl, "webgl.disabled": !webgl, "dom.events.testing.asyncClipboard": true };
    return firefox.launch({ channel: "moz-firefox", executablePath: find("firefox-esr", "firefox"), headless: false, downloadsPath: DOWNLOADS, firefoxUserPrefs });
  }
  const executablePath = process.env.CHROMIUM ?? find("chromium", "chromium-browser", "google-chrome");
  return chromium.launch({ executablePath, args: [webgl ? "--enable-unsafe-swiftshader" : "--disable-3d-apis"] });
}

/** Gives the folder's address, and the server. `/course.html?HTML` is a page with that in it. */
export async function serve() {
  const server = createServer((request, response) => {
    const { pathname, search } = new URL(request.url, "http://localhost");
    const file = join(SITE, pathname.endsWith("/") ? "index.html" : basename(pathname));
    response.setHeader("Content-Type", file.endsWith(".html") ? "text/html" : "application/octet-stream");
    if (pathname === "/course.html") response.end(decodeURIComponent(search.slice(1)));
    else if (pathname.startsWith("/physics/lab/") && existsSync(file)) response.end(readFileSync(file));
    else response.writeHead(404).end();
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  return { address: `http://127.0.0.1:${server.address().port}/physics/lab/`, server };
}

/** One visitor's tab. */
export class Tab {
  requests = [];
  faults = [];
  /** The frame that the app is in, if it is of another origin, and so draws at its own pace. @type {import("playwright-core").Frame | undefined} */
  foreignFrame;

  static async open(browser, address, options = {}) {
    return Tab.#inside(await browser.newContext({ viewport: { width: 1024, height: 768 }, locale: "en", ...options }), address);
  }

  /** Another tab of the same visitor. @param {string} address @returns {Promise<Tab>} */
  beside(address) {
    return Tab.#inside(this.context, address);
  }

  /** @param {import("playwright-core").BrowserContext} context @param {string} address @returns {Promise<Tab>} */
  static async #inside(context, address) {
    const tab = new Tab();
    tab.context = context;
    tab.page = await tab.context.newPage();
    tab.page.setDefaultTimeout(Number(process.env.SPRINGLAB_PATIENCE ?? 60_000));
    tab.context.on("request", (request) => /^(blob|data):/.test(request.url()) || tab.requests.push(request.url()));
    tab.page.on("pageerror", (fault) => tab.faults.push(String(fault)));
    tab.page.on("console", (line) => line.type() === "error" && tab.faults.push(line.text()));
    await tab.page.goto(address);
    return tab;
  }

  /** Waits until the window's summary matches, and gives it. */
  async shows(pattern, frame = this.page) {
    const summary = frame.locator("#summary");
    await summary.filter({ hasText: pattern }).waitFor({ state: "attached" }).catch(async () => {
      throw new Error(`${pattern} is not in: ${await summary.textContent()} ${this.faults}`);
    });
    return summary.textContent();
  }

  /** Forgets what the browser itself has logged about something that the test made it refuse. @param {RegExp} pattern */
  expectFault(pattern) {
    this.faults = this.faults.filter((fault) => !pattern.test(fault));
  }

  /**
   * A place in the page, from the top right corner of its frame.
   * @param {number} right @param {number} down @returns {Promise<[number, number]>}
   */
  async inFrame(right, down) {
    const { x, y, width } = await this.page.locator("iframe").boundingBox();
    return [x + width + right, y + down];
  }

  async frames() {
    for (let count = 0; count < 3; count++) await (this.foreignFrame ?? this.page.mainFrame()).evaluate(() => new Promise(requestAnimationFrame));
  }

  async press(...keys) {
    for (const key of keys) {
      await this.page.keyboard.press(key);
      await this.frames();
    }
  }

  /** Presses a button of the export dialog, counting back from its last. */
  async exportButton(name) {
    const buttons = ["Close", "Save CSV", "Save every plot", "Copy image", "Save", "Copy command"];
    await this.press("Control+e", ...Array(buttons.indexOf(name) + 1).fill("Shift+Tab"), "Enter");
  }

  /** Saves every step as CSV, which is the second entry of its menu. */
  async exportSteps() {
    await this.exportButton("Save CSV");
    await this.press("Tab", "Tab", "Enter");
  }

  /** The name and bytes of what `act` downloads. */
  async download(act) {
    if (IS_FIREFOX) return act().then(nextDownload);
    const [download] = await Promise.all([this.page.waitForEvent("download"), act()]);
    return [download.suggestedFilename(), readFileSync(await download.path())];
  }

  /** Opens files through the picker. @param {string[]} paths @returns {Promise<void>} */
  async pick(paths) {
    // Playwright takes over the dialog a moment after it is asked to, so the key waits a few frames.
    const pressing = () => this.frames().then(() => this.press("Control+o"));
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), pressing()]);
    await chooser.setFiles(paths);
  }

  async drop(files) {
    const dataTransfer = await this.page.evaluateHandle((files) => {
      const transfer = new DataTransfer();
      for (const [name, text] of Object.entries(files)) transfer.items.add(new File([text], name));
      return transfer;
    }, files);
    await this.page.dispatchEvent("canvas", "drop", { dataTransfer });
  }
}
