// The built app, driven as a student would. It needs web/build.sh and `cargo build` to have run.
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { DISK, IS_FIREFOX, ROOT, SITE, Tab, launch, native, serve } from "./browser.mjs";

const STORED = join(ROOT, "tests/stored/format-1");
const scratch = mkdtempSync(join(tmpdir(), "springlab-"));
let browser, site;
before(async () => ([browser, site] = await Promise.all([launch(), serve()])));
after(async () => {
  await browser.close();
  site.server.close();
  rmSync(scratch, { recursive: true });
});

/** A test in a new tab, which must log no error and ask for nothing but the app. */
function visit(name, address, options, body) {
  test(name, async () => {
    const tab = await Tab.open(browser, address(), options);
    try {
      await body(tab);
      assert.deepEqual(tab.faults, []);
      const own = (url) => url.startsWith(DISK) || url.startsWith(new URL(site.address).origin);
      assert.deepEqual(tab.requests.filter((url) => !own(url)), []);
    } finally {
      await tab.context.close();
    }
  });
}

const share = (...args) => String(native("share", ...args, "--address", site.address)).trim();

test("the one-file page is at most 7.5 MB gzipped", () => {
  assert.ok(gzipSync(readFileSync(join(SITE, "springlab.html"))).length <= 7.5e6);
});

visit("from disk and offline it steps, draws, and downloads a PDF", () => DISK, { offline: true }, async (tab) => {
  await tab.shows(/step 0/);
  const before = await tab.page.screenshot();
  await tab.press(".");
  // Verlet's first step is 1 − (ω·dt)²/2.
  assert.match(await tab.shows(/step 1\b/), /Verlet: 0\.80[23]/);
  assert.notDeepEqual(await tab.page.screenshot(), before);
  const [name, pdf] = await tab.download(() => tab.exportButton("Save"));
  assert.deepEqual([name, String(pdf.subarray(0, 5))], ["oscillator-lanes.pdf", "%PDF-"]);
  writeFileSync(join(scratch, name), pdf);
  assert.deepEqual(native("run", join(scratch, name)), native("run", "oscillator"));
  // Firefox does not report reading the page itself as a request.
  assert.deepEqual(tab.requests, IS_FIREFOX ? [] : [DISK]);
});

for (const experiment of [
  [join(STORED, "particles.toml"), "--track", "bob"],
  ["oscillator", "--methods", `rk4@f32,implicit-midpoint,${join(STORED, "method.rule")}`],
  ["cloth", "--steps", "20"],
  ["double-pendulum", "--steps", "100", "--methods", "verlet,implicit-euler,rk4"],
  // The program is the same in both browsers, so one experiment is enough in the second.
].slice(IS_FIREFOX ? -1 : 0)) {
  const name = `a link to ${experiment[0].split(/[\\/]/).pop()} gives the native program's numbers`;
  visit(name, () => share(...experiment, "--step", "3"), {}, async (tab) => {
    await tab.shows(/step 3\b/);
    const cells = (csv) => String(csv).trim().split("\n").map((line) => line.split(","));
    const ours = cells((await tab.download(() => tab.exportSteps()))[1]);
    const theirs = cells(native("run", ...experiment, "--format", "csv"));
    assert.equal(ours.length, theirs.length);
    // Only exp, sin and cos come from the system, and may differ in the last bit.
    const agree = (a, b) => a === b || Math.abs(a - b) <= 1e-9 * Math.max(1, Math.abs(b));
    ours.forEach((row, at) => assert.ok(row.every((cell, column) => agree(cell, theirs[at][column])), `${row}\n${theirs[at]}`));
  });
}

visit("equations run as they are typed", () => DISK, {}, async (tab) => {
  await tab.shows(/step 0/);
  // Scenario, and then Type equations.
  for (const [x, y] of [[45, 17], [75, 248]]) {
    await tab.page.mouse.click(x, y);
    await tab.frames();
  }
  await tab.press("Control+a");
  await tab.page.keyboard.type("y' = -15y; y(0) = 1");
  await tab.shows(/Implicit Euler/);
  await tab.press("Escape", ".");
  await tab.shows(/Explicit Euler: −0\.5, 7\.5/);
});

const FAMILY = ["oscillator", "--methods", "verlet", "--vary", "damping=2,4pi"];
visit("a link opens a family, and K keeps it", () => share(...FAMILY), {}, async (tab) => {
  await tab.shows(/2 runs: damping k = 2, 4π/);
  await tab.press("k");
  await tab.shows(/1 kept run/);
  const lines = (csv) => String(csv).trim().split("\n").map((line) => line.split(",").slice(0, 6).join());
  assert.deepEqual(lines((await tab.download(() => tab.exportSteps()))[1]), lines(native("run", ...FAMILY, "--format", "csv")));
});

const CLIPBOARD = IS_FIREFOX ? {} : { permissions: ["clipboard-read", "clipboard-write"] };
visit("Share copies a link to this site that the native program opens", () => site.address, CLIPBOARD, async (tab) => {
  await tab.shows(/step 0/);
  await tab.press("l");
  const link = await tab.page.evaluate(() => navigator.clipboard.readText());
  assert.ok(link.startsWith(`${site.address}#v=1&`), link);
  assert.deepEqual(native("run", link), native("run", "oscillator"));
  await tab.page.goto(link.slice(0, -30));
  await tab.shows(/cut short/);
});

visit("a lesson opens in Chinese, presents, and is there after a reload", () => `${DISK}#v=1&lang=zh&lesson=2`, {}, async (tab) => {
  const first = (await tab.shows(/自由落体/)).split("\n")[0];
  await tab.press("F5");
  await tab.page.waitForFunction(() => document.fullscreenElement);
  await tab.press("PageDown", "End");
  await tab.page.waitForFunction(() => /beat=2/.test(localStorage.springlab));
  await tab.page.reload();
  assert.notEqual((await tab.shows(/自由落体/)).split("\n")[0], first);
});

visit("files open by picker and by drop, with those they name", () => DISK, {}, async (tab) => {
  await tab.shows(/step 0/);
  await tab.pick(["method.rule", "lesson.md", "oscillator.toml"].map((name) => join(STORED, name)));
  await tab.shows(/Too far, or not far enough/);
  await tab.drop({ "bad.toml": "dt = -1" });
  await tab.shows(/bad.toml:1:6/);
  await tab.drop({ "half.rule": "x /= 2", "a.toml": "dt = 1\nmethods = ['half.rule']\n[oscillator]\nomega = 1" });
  await tab.frames();
  await tab.press(".", ".");
  await tab.shows(/half: 0\.25/);
  const [name, saved] = await tab.download(() => tab.press("Control+s"));
  assert.ok(name === "a.toml" && saved.includes("x /= 2"));
  const [folder, zip] = await tab.download(() => tab.exportButton("Save every plot"));
  assert.ok(folder === "a-figures.zip" && zip.includes("drift.pdf") && zip.includes("steps.csv"));
});

visit("a long export leaves the window alive and can be cancelled", () => share("cloth", "--steps", "1e9"), {}, async (tab) => {
  await tab.shows(/step 0/);
  const [worker] = await Promise.all([tab.page.waitForEvent("worker"), tab.exportButton("Save")]);
  let ended = false;
  worker.on("close", () => (ended = true));
  for (let tries = 0; !ended && tries < 200; tries++) await tab.press("Escape");
  assert.ok(ended);
});

/** Opens a scenario of the reader's own, whose mass starts at `x0`. */
async function work(tab, x0) {
  await tab.shows(/step \d/);
  await tab.drop({ "own.toml": `title = "Own ${x0}"\ndt = 0.1\nsteps = 9\n[oscillator]\nomega = 1\nx0 = ${x0}` });
  await tab.shows(new RegExp(`Own ${x0}`));
  await tab.press(".");
}

visit("two tabs each keep their own work and step through a reload", () => site.address, {}, async (first) => {
  await work(first, 3);
  const second = await first.beside(site.address);
  await work(second, 7);
  await second.page.close();
  await first.page.bringToFront();
  await first.press(".");
  await first.page.reload();
  assert.match(await first.shows(/step 2\b/), /Own 3/);
  await first.press("Control+z", ".");
  assert.match(await first.shows(/step \d/), /Own 3/);
  assert.match(await first.page.evaluate(() => localStorage.springlab), /Own 7/);
});

visit("each damage to the settings is told, and keeps its own copy", () => site.address, {}, async (tab) => {
  await tab.shows(/step 0/);
  for (const number of [1, 2]) {
    await tab.page.evaluate((text) => (localStorage.springlab = text), `{"cut short": ${number}`);
    await tab.page.reload();
    await tab.shows(new RegExp(`settings are damaged[^]*springlab-damaged-${number}`));
  }
  const copies = await tab.page.evaluate(() => [1, 2].map((number) => localStorage[`springlab-damaged-${number}`]));
  assert.deepEqual(copies, ['{"cut short": 1', '{"cut short": 2']);
});

visit("a link leaves the reader's work, and Back returns to it", () => site.address, {}, async (tab) => {
  await work(tab, 3);
  const other = await tab.beside(share("free-fall").replace("lang=en", "lang=zh"));
  await other.shows(/步/);
  await other.press(".");
  await other.page.close();
  const later = await tab.beside(site.address);
  assert.match(await later.shows(/step 1\b/), /Own 3/);
  await later.page.evaluate((link) => location.assign(link), share("free-fall"));
  await later.shows(/Free fall/);
  await later.page.evaluate(() => history.back());
  assert.match(await later.shows(/Own 3/), /step 1\b/);
});

visit("a lesson's picture comes with it, and a table of results is checked", () => DISK, {}, async (tab) => {
  await tab.shows(/step 0/);
  const files = ["lesson.md", "stone.svg"].map((name) => [name, readFileSync(join(`${STORED}-additions`, name), "utf8")]);
  await tab.drop(Object.fromEntries(files));
  assert.doesNotMatch(await tab.shows(/Too far, or not far enough/), /left out/);
  await tab.drop({ "mine.csv": "t,x\n0,0\n1,0\n2,10\n3,30\n4,60\n" });
  await tab.shows(/The data matches explicit-euler/);
  await tab.drop({
    "a1.csv": "t,x\n0,0\n1,0\n2,10\n3,30\n4,60\n",
    "b2.csv": "t,x\n0,0\n1,0\n2,10\n3,33\n4,47\n",
    "Grades.csv": "Student,ID,Section\nA,a1,1\nB,b2,1\nC,c3,2\n",
  });
  await tab.shows(/: 1, mismatch: 1, missing: 1/);
});

// Firefox can be given a phone's size, but not its touch screen.
const PHONE = { viewport: { width: 390, height: 700 }, ...(IS_FIREFOX ? {} : { hasTouch: true, isMobile: true }) };
visit("on a phone a tap plays the run", () => DISK, PHONE, async (tab) => {
  await tab.shows(/step 0/);
  await tab.frames();
  await (IS_FIREFOX ? tab.page.mouse.click(135, 640) : tab.page.touchscreen.tap(135, 640));
  await tab.shows(/step 30/);
});

const sandbox = () => `<link rel=icon href="data:,"><input autofocus><iframe sandbox="allow-scripts" src="${share("free-fall", "--embed")}" width=900 height=500></iframe>`;
visit("it runs in a sandboxed frame, and leaves the keyboard to the course page", () => new URL(`/course.html?${encodeURIComponent(sandbox())}`, site.address).href, {}, async (tab) => {
  const frame = tab.page.frameLocator("iframe");
  await tab.shows(/Free fall/, frame);
  await tab.frames();
  await tab.page.keyboard.type("mine");
  assert.equal(await tab.page.locator("input").inputValue(), "mine");
  await tab.page.mouse.click(600, 60);
  await tab.press("End");
  await tab.shows(/Explicit Euler: 450/, frame);
  // The button ↗, for which the sandbox allows no tab.
  await tab.page.mouse.click(...(await tab.inFrame(-17, 17)));
  await tab.shows(/may not open a new tab; the full workbench is at http/, frame);
  await tab.press("Home");
  await tab.shows(/step 0/, frame);
  tab.expectFault(/allow-popups/);
});

visit("Copy image puts a picture on the clipboard", () => site.address, CLIPBOARD, async (tab) => {
  await tab.shows(/step 0/);
  await tab.exportButton("Copy image");
  await tab.shows(/Copied/);
  assert.deepEqual(await tab.page.evaluate(async () => (await navigator.clipboard.read())[0].types), ["image/png"]);
});

// The same server under another name is another origin. Only Chromium keeps the clipboard from such a frame.
const foreign = () => `<link rel=icon href="data:,"><iframe src="${share("free-fall", "--embed")}" width=1000 height=740></iframe>`;
if (!IS_FIREFOX) {
  test("a frame that may not copy says so, and never says Copied", async () => {
    const page = new URL(`/course.html?${encodeURIComponent(foreign())}`, site.address.replace("127.0.0.1", "localhost"));
    const tab = await Tab.open(browser, page.href);
    const frame = tab.page.frameLocator("iframe");
    await tab.shows(/Free fall/, frame);
    [tab.foreignFrame] = tab.page.mainFrame().childFrames();
    await tab.frames();
    await tab.page.mouse.click(600, 20);
    await tab.frames();
    await tab.exportButton("Copy image");
    assert.doesNotMatch(await tab.shows(/Copied|did not allow copying/, frame), /Copied/);
    tab.expectFault(/[Pp]ermissions policy/);
    assert.deepEqual(tab.faults, []);
    await tab.context.close();
  });
}

visit("a refused copy of text is told, and the app goes on", () => site.address, {}, async (tab) => {
  await tab.shows(/step 0/);
  // As on a page that is served by plain http, in a browser that also refuses the older way.
  await tab.page.evaluate(() => {
    Object.defineProperty(navigator, "clipboard", { value: undefined });
    document.execCommand = () => false;
  });
  await tab.exportButton("Copy command");
  await tab.shows(/did not allow copying/);
  await tab.press("Escape", ".");
  await tab.shows(/step 1\b/);
});

const course = () => new URL(`/course.html?${encodeURIComponent(`<link rel=icon href="data:,"><iframe src="${share("free-fall", "--embed")}" width=900 height=500></iframe><div style="height:3000px">`)}`, site.address).href;
visit("embedded, it stores nothing and lets the course page scroll", course, {}, async (tab) => {
  const frame = tab.page.frameLocator("iframe");
  await tab.shows(/Free fall/, frame);
  await tab.page.mouse.click(450, 20);
  await tab.press("End");
  await tab.shows(/Explicit Euler: 450/, frame);
  await tab.page.mouse.move(450, 250);
  await tab.page.mouse.wheel(0, 200);
  await tab.page.waitForFunction(() => scrollY > 0);
  assert.equal(await tab.page.evaluate(() => localStorage.springlab), undefined);
});

test("it says why it cannot run", async () => {
  const cut = join(scratch, "cut.html");
  writeFileSync(cut, readFileSync(join(SITE, "springlab.html")).subarray(0, 2e6));
  const blind = await launch({ webgl: false });
  try {
    for (const [where, address, words] of [
      [blind, DISK, /WebGL/],
      [browser, pathToFileURL(cut).href, /did not load whole/],
      [browser, pathToFileURL(join(SITE, "index.html")).href, /open springlab.html/],
    ]) {
      const tab = await Tab.open(where, address);
      await tab.page.getByText(words).waitFor();
      await tab.context.close();
    }
  } finally {
    await blind.close();
  }
});
