// Prints the size of the download, and the median time to the first frame in headless Chromium with a new profile.
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { DISK, SITE, Tab, launch, serve } from "./browser.mjs";

/** @type {(names: string[]) => string} */
const megabytes = (names) => (names.reduce((sum, name) => sum + gzipSync(readFileSync(join(SITE, name))).length, 0) / 1e6).toFixed(2);
console.log(`hosted folder, gzipped: ${megabytes(readdirSync(SITE).filter((name) => /^index|\.bin$/.test(name)))} MB`);
console.log(`one-file page, gzipped: ${megabytes(["springlab.html"])} MB`);

const [browser, site] = await Promise.all([launch(), serve()]);
const blank = new URL("/course.html?<canvas></canvas><script>document.querySelector('canvas').getContext('webgl2');performance.mark('first frame')</script>", site.address);
for (const [name, address] of [["an empty WebGL page", blank.href], ["from localhost", site.address], ["from disk", DISK]]) {
  /** @type {number[]} */
  const times = [];
  for (let run = 0; run < 7; run++) {
    const tab = await Tab.open(browser, address);
    // The frame after the mark starts once the first has been painted.
    const painted = () => performance.getEntriesByName("first frame").length > 0 && performance.now();
    times.push(await (await tab.page.waitForFunction(painted)).jsonValue());
    await tab.context.close();
  }
  times.sort((a, b) => a - b);
  console.log(`first frame, ${name}: ${times[3].toFixed(0)} ms (${times[0].toFixed(0)} to ${times[6].toFixed(0)})`);
}
await browser.close();
site.server.close();
