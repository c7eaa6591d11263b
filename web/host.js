// What the page does for the program, which asks through src/app/web/host.rs.

/** One byte more than the program's own limit, so that it can refuse a larger file by name. */
const MOST_FILE_BYTES = 128 * 2 ** 20 + 1;
/** Keys that the workbench uses and a browser would act on too. F5 presents; Ctrl+R still reloads. */
const OWN_KEYS = ["F1", "F5", "PageUp", "PageDown", "Home", "End"];

/** @type {(id: string) => HTMLElement} */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

class Host {
  /** @type {WebAssembly.Module | undefined} */
  module;
  /** @type {() => void} */
  #wake = () => {};
  /** Whether the address has changed since the program last asked. @type {boolean} */
  #hasNavigated = true;
  /** Under which the tab keeps the page that the program shows. @type {string | undefined} */
  #pageKey;
  /** Whether the last copy has worked, until the program has asked. @type {boolean | undefined} */
  #copied;
  /** @type {Arrival[]} */
  #arrivals = [];
  /** A field that nothing holds may be collected while its dialog is open. @type {HTMLInputElement | undefined} */
  #picker;

  constructor() {
    addEventListener("popstate", () => {
      this.#hasNavigated = true;
      this.#wake();
    });
    addEventListener("fullscreenchange", () => this.#wake());
    addEventListener("dragover", (event) => event.preventDefault());
    /** @type {(event: DragEvent) => void} */
    const drop = (event) => {
      event.preventDefault();
      this.#receive(event.dataTransfer?.files);
    };
    /** @type {(event: KeyboardEvent) => void} */
    const key = (event) => {
      const command = event.ctrlKey || event.metaKey;
      if (command ? ["e", "y"].includes(event.key) : OWN_KEYS.includes(event.key)) event.preventDefault();
    };
    addEventListener("drop", drop, true);
    addEventListener("keydown", key, true);
  }

  /** @param {() => void} wake asks for a frame, in which the program takes what has come */
  onNews(wake) {
    // The program must not be entered while it is in a call to the page.
    this.#wake = () => queueMicrotask(wake);
  }

  /** The program has built a frame. @param {string | undefined} summary what it shows, unless it is moving */
  shown(summary) {
    if (summary && summary !== element("summary").textContent) element("summary").textContent = summary;
    // Later the cover comes back only to say that drawing has stopped.
    if (performance.getEntriesByName("first frame").length > 0) return;
    performance.mark("first frame");
    element("cover").hidden = true;
  }

  /** @returns {string} */
  address() {
    return location.href.split("#")[0];
  }

  /** @returns {boolean} whether the program is about to leave a page that it has shown */
  hasNavigated() {
    return this.#hasNavigated && this.#pageKey !== undefined;
  }

  /**
   * @returns {string | undefined} once for each page of the tab's history that is come to: what was kept of it, or
   * else its fragment, or else the shared settings
   */
  takeNavigation() {
    if (!this.#hasNavigated) return undefined;
    const isFirst = this.#pageKey === undefined;
    const key = history.state?.page ?? `springlab-${Date.now()}-${Math.random()}`;
    [this.#hasNavigated, this.#pageKey] = [false, key];
    attempt(() => history.replaceState({ page: key }, ""));
    return attempt(() => sessionStorage.getItem(key)) || location.hash || (isFirst ? undefined : (this.readStored("springlab") ?? ""));
  }

  /** @returns {void} */
  forgetLink() {
    attempt(() => history.replaceState(history.state, "", this.address()));
  }

  /** @param {string} key @returns {string | undefined} */
  readStored(key) {
    return attempt(() => localStorage.getItem(key)) ?? undefined;
  }

  /** @param {string} key @param {string} text @returns {boolean} whether it was stored */
  writeStored(key, text) {
    return attempt(() => localStorage.setItem(key, text)) !== null;
  }

  /** @param {string} state */
  keepPage(state) {
    const key = this.#pageKey;
    if (key) attempt(() => sessionStorage.setItem(key, state));
  }

  /** @param {string} address @returns {boolean} whether the browser has opened it */
  openTab(address) {
    // With "noopener" a browser would not say whether it has opened.
    const tab = attempt(() => open(address, "_blank"));
    if (tab) attempt(() => (tab.opener = null));
    return Boolean(tab);
  }

  /** @returns {boolean | undefined} */
  takeCopied() {
    const copied = this.#copied;
    this.#copied = undefined;
    return copied;
  }

  /** @param {Promise<boolean>} copying */
  async #report(copying) {
    this.#copied = await copying.catch(() => false);
    this.#wake();
  }

  /** @param {string} text */
  copy(text) {
    this.#report(copyText(text));
  }

  /** @param {number} width @param {number} height @param {Uint8Array} rgba */
  copyImage(width, height, rgba) {
    this.#report(copyPixels(new ImageData(new Uint8ClampedArray(rgba), width, height)));
  }

  /** Where the browser refuses, the presentation fills just the page. @param {boolean} wanted */
  setFullscreen(wanted) {
    if (wanted === this.isFullscreen()) return;
    (wanted ? document.documentElement.requestFullscreen?.() : document.exitFullscreen())?.catch(() => {});
  }

  /** @returns {boolean} */
  isFullscreen() {
    return Boolean(document.fullscreenElement);
  }

  /** @returns {void} */
  pick() {
    this.#picker = Object.assign(document.createElement("input"), { type: "file", multiple: true });
    this.#picker.onchange = () => this.#receive(this.#picker?.files);
    this.#picker.click();
  }

  /** @param {FileList | null | undefined} files */
  async #receive(files) {
    /** @type {(file: File) => Promise<Arrival>} */
    const read = async (file) => {
      const contents = await file.slice(0, MOST_FILE_BYTES).arrayBuffer().catch(() => undefined);
      return { name: file.name, bytes: contents && new Uint8Array(contents) };
    };
    this.#arrivals = await Promise.all([...(files ?? [])].map(read));
    this.#wake();
  }

  /** @returns {Arrival[]} */
  takeFiles() {
    return this.#arrivals.splice(0);
  }

  /** @param {string} order @returns {Work} */
  work(order) {
    return new Work(this.module, order, () => this.#wake());
  }
}

/**
 * For what a sandboxed frame or a full store refuses.
 * @template T
 * @param {() => T} action
 * @returns {T | null}
 */
function attempt(action) {
  try {
    return action();
  } catch {
    return null;
  }
}

/**
 * @param {string} text
 * @returns {Promise<boolean>} whether it is on the clipboard
 */
async function copyText(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // A page that is served by plain http has only the older way.
    /** @type {(event: ClipboardEvent) => void} */
    const fill = (event) => {
      event.clipboardData?.setData("text/plain", text);
      event.preventDefault();
      event.stopPropagation();
    };
    addEventListener("copy", fill, { capture: true, once: true });
    const isCopied = document.execCommand("copy");
    removeEventListener("copy", fill, true);
    return isCopied;
  }
}

/**
 * It fails where the browser refuses.
 * @param {ImageData} pixels
 * @returns {Promise<boolean>}
 */
async function copyPixels(pixels) {
  const canvas = new OffscreenCanvas(pixels.width, pixels.height);
  canvas.getContext("2d")?.putImageData(pixels, 0, 0);
  // Safari wants to be asked at once, while the picture is still being encoded.
  await navigator.clipboard.write([new ClipboardItem({ "image/png": canvas.convertToBlob() })]);
  return true;
}

/** A job in a worker, which ends in its bytes or in a fault. */
class Work {
  /** @type {number} */
  fraction = 0;
  /** @type {Uint8Array<ArrayBuffer> | undefined} */
  bytes;
  /** @type {string | undefined} */
  fault;
  /** @type {Worker} */
  #worker;

  /**
   * @param {WebAssembly.Module | undefined} module
   * @param {string} order
   * @param {() => void} wake
   */
  constructor(module, order, wake) {
    const code = new Blob([element("glue").textContent, element("worker").textContent], { type: "text/javascript" });
    /** @type {(report: WorkerReport) => void} */
    const hear = (report) => {
      Object.assign(this, report);
      wake();
    };
    this.#worker = new Worker(briefAddress(code));
    this.#worker.onerror = (event) => hear({ fault: event.message || "Worker" });
    this.#worker.onmessage = ({ data }) => hear(data);
    this.#worker.postMessage({ module, order });
  }

  /** @param {string} name @returns {boolean} whether it had ended, so that the download has begun */
  download(name) {
    if (!this.bytes) return false;
    const href = briefAddress(new Blob([this.bytes], { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    return true;
  }

  /** @returns {void} */
  cancel() {
    this.#worker.terminate();
  }
}

/**
 * An address for some bytes, which are freed after a minute.
 * @param {Blob} blob
 * @returns {string}
 */
function briefAddress(blob) {
  const address = URL.createObjectURL(blob);
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
  return address;
}

/** @type {Host} */
const host = new Host();
