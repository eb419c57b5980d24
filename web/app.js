// Which sources are open and which path is shown, kept in step with the address bar.

import { isOffered, listenForKeys } from "./commands.js";
import { Edits } from "./edits.js";
import { formatLink, nameOf, parseLink } from "./link.js";
import { withExtras } from "./load-extras.js";
import { isCancelled, Loader } from "./loader/loader.js";
import { showEmbedded } from "./panes/embedded.js";
import { FilesPane } from "./panes/files.js";
import { Header } from "./panes/header.js";
import { Listings } from "./panes/listings.js";
import { Progress } from "./panes/progress.js";
import { showWelcome } from "./panes/welcome.js";
import { bringsSource, fromLink } from "./sources/linked.js";
import { Opener } from "./sources/opener.js";
import { remember } from "./sources/remembered.js";
import { servedSource } from "./sources/served.js";
import { fetchSamples, fromSample } from "./sources/source.js";
import { Stage } from "./stage.js";
import { byId, on } from "./ui/dom.js";
import { messageOf } from "./ui/format.js";
import { keysToUse, lastingKeys } from "./view-options.js";

/** @import { Command } from "./commands.js" */
/** @import { Link } from "./link.js" */
/** @import { Extras } from "./load-extras.js" */
/** @import { Source } from "./sources/source.js" */

/** Browsers limit how often the address can be rewritten. */
const ADDRESS_DELAY_MS = 350;

/** @param {"empty" | "loading" | "ready" | "error"} state */
function setState(state) {
  document.documentElement.dataset.state = state;
}

const showKeys = () => withExtras((extras) => extras.showKeys());

export class App {
  #samples = fetchSamples();
  #opener = new Opener();
  #header = new Header(this.#opener, this.#samples, () =>
    withExtras((extras) => this.#offered(extras)),
  );
  #loader;
  #edits;
  /** @type {InstanceType<Extras["Palette"]> | undefined} */ #palette;
  #listings;
  #files;
  #stage;
  #progress;
  #commands;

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
  #isEmbedded = false;

  /** @param {Promise<WebAssembly.Module>} engine */
  constructor(engine) {
    this.#loader = new Loader(engine);
    this.#edits = new Edits(this.#loader);
    this.#listings = new Listings(this.#loader);
    this.#files = new FilesPane(byId("files"), this.#listings);
    this.#stage = new Stage(engine, this.#loader, this.#listings, this.#edits);
    this.#progress = new Progress(this.#loader);
    this.#commands = this.#ownCommands();
    this.#stage.setTheme(this.#header.theme);

    on(this.#opener, "source", (opened) => this.#open(opened));
    on(this.#header, "theme", (theme) => this.#stage.setTheme(theme));
    on(this.#header, "copy", () => withExtras(({ copyLink }) => this.#pinnedLink().then(copyLink)));
    on(this.#header, "search", () => this.#search());
    on(this.#header, "keys", showKeys);
    on(this.#stage, "users", (texture) => this.#search("Used by", texture));
    on(this.#stage, "edited", () => this.#reload(true));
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
    listenForKeys(this.#commands);
    const [link, served] = [parseLink(location.hash), servedSource()];
    if (served) this.#mount([served]);
    this.#show({ ...link, path: link.path || (served?.loneFile ?? "") });
  }

  /** @returns {Command[]} */
  #ownCommands() {
    const { editor } = this.#stage;
    const when = () => this.#stage.shown;
    return [
      { label: "Search", keys: "Ctrl+K", whileTyping: true, run: () => this.#search() },
      { label: "Open folder…", run: () => this.#opener.pick("folder", "open") },
      { label: "Open files…", run: () => this.#opener.pick("files", "open") },
      { label: "Next file", keys: "]", when, run: () => this.#files.step(1) },
      { label: "Previous file", keys: "[", when, run: () => this.#files.step(-1) },
      { label: "Edit the selection", keys: "F2", when, run: () => editor.focus() },
      { label: "Undo an edit", keys: "Ctrl+Z", when, run: () => editor.undo() },
      { label: "Redo an edit", keys: "Ctrl+Shift+Z", when, run: () => editor.redo() },
      {
        label: "Save a copy",
        keys: "Ctrl+S",
        // The focus is still in the box after an edit.
        whileTyping: true,
        when: () => editor.isEdited,
        run: () => editor.save(),
      },
      { label: "Dark or light", run: () => this.#header.flipTheme() },
      { label: "List the keys", keys: "?", run: showKeys },
    ];
  }

  /**
   * The commands that make sense now.
   * @param {Extras} extras
   */
  #offered({ exportCommands, shareCommands }) {
    return [
      ...this.#commands.filter(isOffered),
      ...exportCommands(this.#stage, this.#loader, this.#sources[0]?.name ?? ""),
      ...shareCommands(this.#stage.shown, this.#loader, () => this.#pinnedLink()),
    ];
  }

  /**
   * @param {string} [scope]
   * @param {string} [text]
   */
  #search(scope, text) {
    withExtras((extras) => {
      const navigate = (/** @type {Link} */ link) => this.#navigate(link);
      this.#palette ??= new extras.Palette(this.#loader, () => this.#offered(extras), navigate);
      this.#palette.open(scope, text);
    });
  }

  /** The keys that every link has while these sources are open. */
  get #constantKeys() {
    return { ...(this.#isEmbedded && { embed: "1" }), ...this.#sources[0]?.linkKeys };
  }

  /** @returns {Link} */
  get #link() {
    const keys = { src: this.#sourceId, ...this.#stage.keys, ...this.#constantKeys };
    return this.#waiting ?? { path: this.#path ?? this.#stage.shown?.path ?? "", keys };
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

  /** A link to the view that shows the same in any window, at any time. */
  async #pinnedLink() {
    this.#stage.pinTick();
    await this.#stage.pinCamera();
    this.#writeAddress();
    return this.#link;
  }

  /**
   * Goes somewhere new, leaving the present view for Back to return to.
   * @param {Link} link
   */
  #navigate({ path, keys }) {
    if (path === this.#path && Object.keys(keys).length === 0) return;
    this.#writeAddress();
    // A folder has no options of its own, but should not lose them for the next model.
    const { shown } = this.#stage;
    if (shown?.controls.length) this.#lastingKeys = lastingKeys(shown, this.#stage.keys);
    const link = { path, keys: { ...this.#lastingKeys, ...keys, ...this.#constantKeys } };
    history.pushState(null, "", formatLink(link));
    this.#show(link);
  }

  /** @param {boolean} [isEdited] */
  async #reload(isEdited) {
    setState("loading");
    const turn = ++this.#turn;
    await this.#stage.pinCamera();
    if (turn === this.#turn) this.#show(this.#link, isEdited);
  }

  /** @param {import("./sources/opener.js").Opened} opened */
  async #open({ source, mode, start }) {
    if (!(await this.#edits.discard())) return;
    const { shown, keys } = this.#stage;
    const using = shown && keysToUse(shown, keys, source.looseFiles);
    const isAdded = (mode === "add" || using !== null) && this.#opener.canAdd;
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
    this.#opener.canAdd = !sources[0].isForeign;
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

  /**
   * @param {Link} link
   * @param {boolean} [isEdited]
   */
  async #show(link, isEdited) {
    const turn = ++this.#turn;
    this.#path = this.#waiting = null;
    this.#isEmbedded = showEmbedded(link.keys.embed, () => this.#link);
    if (bringsSource(link, this.#sources[0])) return this.#openLinked(link, turn);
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
        this.#stage.show(shown, link.keys, isEdited),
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
   * Opens the source that a link brings with it, and then the link.
   * @param {Link} link
   * @param {number} turn
   */
  async #openLinked(link, turn) {
    const { data, url, ...keys } = link.keys;
    setState(data ? "loading" : "empty");
    try {
      const source = await fromLink(link);
      const agrees = source && turn === this.#turn && (await this.#edits.discard());
      if (turn !== this.#turn) return;
      if (!agrees) return this.#wait({ path: link.path, keys });
      this.#mount([source]);
      this.#show({ ...link, path: (!data && link.path) || source.loneFile });
    } catch (error) {
      if (turn === this.#turn) this.#fail(link, error);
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
    if (!(await this.#edits.discard()) || turn !== this.#turn) return null;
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
