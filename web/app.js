// Which sources are open and which path is shown, kept in step with the address bar.

import { formatLink, nameOf, parseLink } from "./link.js";
import { isCancelled, Loader } from "./loader/loader.js";
import { FilesPane } from "./panes/files.js";
import { Header } from "./panes/header.js";
import { Listings } from "./panes/listings.js";
import { Progress } from "./panes/progress.js";
import { showWelcome } from "./panes/welcome.js";
import { Opener } from "./sources/opener.js";
import { remember } from "./sources/remembered.js";
import { fetchSamples, fromSample } from "./sources/source.js";
import { Stage } from "./stage.js";
import { byId, on } from "./ui/dom.js";
import { messageOf } from "./ui/format.js";
import { toast } from "./ui/toast.js";

/** @import { Link } from "./link.js" */
/** @import { Source } from "./sources/source.js" */

/** Browsers limit how often the address can be rewritten. */
const ADDRESS_DELAY_MS = 350;

/** @param {"empty" | "loading" | "ready" | "error"} state */
function setState(state) {
  document.documentElement.dataset.state = state;
}

export class App {
  #samples = fetchSamples();
  #opener = new Opener();
  #header = new Header(this.#opener, this.#samples);
  #loader;
  #listings;
  #files;
  #stage;
  #progress;

  /** @type {Source[]} */ #sources = [];
  /** @type {Promise<void> | null} */ #listing = null;
  /** What links call the first source. */
  #sourceId = "";
  /** @type {string | null} The path on show. */ #path = null;
  /** @type {Link | null} A link whose source is not open yet. */ #waiting = null;
  /** @type {Record<string, string>} */ #lastingKeys = {};
  /** Counts navigations, so that one that was overtaken can stop. */
  #turn = 0;
  #addressTimer = 0;

  /** @param {Promise<WebAssembly.Module>} engine */
  constructor(engine) {
    this.#loader = new Loader(engine);
    this.#listings = new Listings(this.#loader);
    this.#files = new FilesPane(byId("files"), this.#listings);
    this.#stage = new Stage(engine, this.#loader, this.#listings);
    this.#progress = new Progress(this.#loader);
    this.#stage.setTheme(this.#header.theme);

    on(this.#opener, "source", (opened) => this.#open(opened));
    on(this.#header, "theme", (theme) => this.#stage.setTheme(theme));
    on(this.#header, "copy", () => this.#copyLink());
    on(this.#files, "navigate", (path) => this.#navigate({ path, keys: {} }));
    on(this.#stage, "navigate", (link) => this.#navigate(link));
    on(this.#stage, "progress", (text) => this.#progress.say(text));
    on(this.#stage, "reload", () => this.#reload());
    on(this.#stage, "change", () => {
      this.#addressTimer ||= setTimeout(() => this.#writeAddress(), ADDRESS_DELAY_MS);
    });
    addEventListener("popstate", () => this.#show(parseLink(location.hash)));
    document.addEventListener("click", (event) => {
      const link = /** @type {Element} */ (event.target).closest("a[data-inner]");
      if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      this.#navigate(parseLink(link.getAttribute("href") ?? ""));
    });
    this.#show(parseLink(location.hash));
  }

  /** @returns {Link} */
  get #link() {
    const keys = { src: this.#sourceId, ...this.#stage.keys };
    return this.#waiting ?? { path: this.#path ?? "", keys };
  }

  #writeAddress() {
    clearTimeout(this.#addressTimer);
    this.#addressTimer = 0;
    if (this.#path === null) return;
    try {
      history.replaceState(null, "", formatLink(this.#link));
    } catch {
      // Over the browser's limit. Copy link does not depend on the address.
    }
  }

  async #copyLink() {
    this.#stage.pinTick();
    await this.#stage.pinCamera();
    this.#writeAddress();
    const address = new URL(formatLink(this.#link), location.href).href;
    try {
      await navigator.clipboard.writeText(address);
      toast("Link copied. It holds this view, and none of your files.");
    } catch {
      toast("The clipboard is not available. The address bar holds the same link.");
    }
  }

  /**
   * Goes somewhere new, leaving the present view for Back to return to.
   * @param {Link} link
   */
  #navigate({ path, keys }) {
    if (path === this.#path && Object.keys(keys).length === 0) return;
    this.#writeAddress();
    // A folder has no options of its own, but should not lose them for the next model.
    if (this.#stage.hasControls) this.#lastingKeys = this.#stage.lastingKeys;
    const link = { path, keys: { ...this.#lastingKeys, ...keys } };
    history.pushState(null, "", formatLink(link));
    this.#show(link);
  }

  async #reload() {
    setState("loading");
    const turn = ++this.#turn;
    await this.#stage.pinCamera();
    if (turn === this.#turn) this.#show(this.#link);
  }

  /** @param {import("./sources/opener.js").Opened} opened */
  #open({ source, mode, start }) {
    const using = this.#stage.keysToUse(source.looseFiles);
    const isAdded = (mode === "add" || using !== null) && this.#sources.length > 0;
    const here = { ...this.#link, keys: { ...this.#link.keys, ...using } };
    const kept = isAdded ? here : start === undefined && this.#waiting;
    this.#writeAddress();
    this.#path = null;
    this.#mount(isAdded ? [...this.#sources, source] : [source]);
    if (!kept) return this.#navigate({ path: start ?? source.loneFile, keys: {} });
    // Any source that has the file opens the link, even the file by itself.
    const isAlone = !isAdded && nameOf(kept.path).toLowerCase() === source.loneFile.toLowerCase();
    this.#show(isAlone ? { ...kept, path: source.loneFile } : kept);
  }

  /** @param {Source[]} sources */
  #mount(sources) {
    this.#sources = sources;
    this.#opener.canAdd = true;
    this.#loader.mount(sources);
    this.#listings.forgetAll();
    byId("files").hidden = false;
    this.#listing = null;
  }

  /** Lists the sources' top folder once, or again if that was cancelled or lost in a crash. */
  #topListed() {
    const sources = this.#sources;
    this.#listing ??= this.#listTop(sources).catch((error) => {
      if (sources === this.#sources) this.#listing = null;
      throw error;
    });
    return this.#listing;
  }

  /** @param {Source[]} sources */
  async #listTop(sources) {
    const [kind] = await Promise.all([
      this.#loader.ask({ verb: "identify" }),
      this.#files.reload(),
    ]);
    const [first, newest] = [sources[0], sources[sources.length - 1]];
    if (first === newest) this.#sourceId = first.sample || kind || first.name;
    remember(newest, first === newest ? this.#sourceId : newest.name);
  }

  /** @param {Link} link */
  async #show(link) {
    const turn = ++this.#turn;
    this.#path = this.#waiting = null;
    const isSample = link.keys.src?.startsWith("sample-");
    if (this.#sources.length === 0 && !isSample) return this.#wait(link);
    setState("loading");
    this.#progress.start(nameOf(link.path) || this.#sources[0]?.name || "the sample");
    try {
      const shown = await this.#load(link, turn);
      if (turn !== this.#turn) return;
      if (!shown) return this.#wait(link);
      byId("welcome").hidden = true;
      this.#header.showPath(this.#sources, shown.path);
      const [isWell] = await Promise.all([
        this.#stage.show(shown, link.keys),
        this.#files.reveal(shown.path),
      ]);
      if (turn !== this.#turn) return;
      this.#path = shown.path;
      this.#writeAddress();
      setState(isWell ? "ready" : "error");
    } catch (error) {
      if (turn === this.#turn) this.#fail(link, error);
    } finally {
      if (turn === this.#turn) this.#progress.stop();
    }
  }

  /**
   * The linked file from what is open, else from the sample that the link names, else null.
   * @param {Link} link
   * @param {number} turn
   * @returns {Promise<import("./protocol.js").Document | null>}
   */
  async #load(link, turn) {
    if (this.#sources.length > 0) {
      await this.#topListed();
      try {
        return await this.#loader.ask({ verb: "open", path: link.path, options: link.keys });
      } catch (error) {
        if (!(error instanceof Error) || error.name !== "NotFoundError") throw error;
      }
    }
    const sample = (await this.#samples).find(({ id }) => id === link.keys.src);
    if (!sample || this.#sources[0]?.sample === sample.id || turn !== this.#turn) return null;
    this.#mount([fromSample(sample)]);
    return this.#load(link, turn);
  }

  /**
   * Shows the empty page, and with it what the link needs.
   * @param {Link} link
   */
  #wait(link) {
    this.#waiting = link.path || link.keys.src ? link : null;
    const lacking = this.#sources.map((source) => source.name).join(" or ");
    this.#stage.clear();
    this.#header.showPath(this.#sources, "");
    showWelcome(byId("welcome"), this.#opener, this.#samples, this.#waiting, lacking);
    byId("welcome").hidden = false;
    setState(lacking ? "error" : "empty");
  }

  /**
   * @param {Link} link
   * @param {unknown} error
   */
  #fail(link, error) {
    const text = isCancelled(error) ? "Loading was cancelled." : messageOf(error);
    this.#stage.clear([{ level: "error", text, offset: null }]);
    this.#header.showPath(this.#sources, link.path);
    byId("welcome").hidden = true;
    setState("error");
  }
}
