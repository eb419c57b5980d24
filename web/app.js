// Which sources are open and which path is shown, kept in step with the address bar.

import { Changes } from "./changes/changes.js";
import { removeScratch } from "./changes/scratch-folder.js";
import { isOffered, listenForKeys, listenForMenus, pageCommands } from "./commands.js";
import { folderOf, formatLink, nameOf, parseLink } from "./link.js";
import { withExtras } from "./load-extras.js";
import { isCancelled, Loader } from "./loader/loader.js";
import { showEmbedded } from "./panes/embedded.js";
import { FilesPane } from "./panes/files.js";
import { Header } from "./panes/header.js";
import { Listings } from "./panes/listings.js";
import { Progress } from "./panes/progress.js";
import { showWelcome } from "./panes/welcome.js";
import { copyLink } from "./share/copy.js";
import { Desk } from "./sources/desk.js";
import { bringsSource, fromLink } from "./sources/linked.js";
import { Opener } from "./sources/opener.js";
import { remember } from "./sources/remembered.js";
import { servedSource } from "./sources/served.js";
import { fetchSamples, fromSample } from "./sources/source.js";
import { Stage } from "./stage.js";
import { askUser, withdrawQuestions } from "./ui/dialog.js";
import { byId, h, on } from "./ui/dom.js";
import { messageOf } from "./ui/format.js";
import { toast } from "./ui/toast.js";
import { keysToUse, lastingKeys, offeredKeys } from "./view-options.js";
import { Visits } from "./visits.js";

/** @import { Link } from "./link.js" */
/** @import { Extras } from "./load-extras.js" */
/** @import { Source } from "./sources/source.js" */

/**
 * How a link comes to be shown.
 * @typedef {object} How
 * @property {boolean} [isNew] Whether it gets an entry in the history.
 * @property {boolean} [isReturn] Whether it is reached by Back or Forward.
 * @property {boolean} [isEdited]
 * @property {"stay" | "climb"} [ifMissing] Otherwise the link waits for a source that has its path.
 * @property {Record<string, string>} [lasting] Options to keep, where the file offers them.
 * @property {import("./stage.js").StagePlace} [place]
 */

/** Browsers limit how often the address can be rewritten. */
const ADDRESS_DELAY_MS = 350;

/** @typedef {"empty" | "loading" | "ready" | "error"} State */

/** @param {State} state */
function setState(state) {
  document.documentElement.dataset.state = state;
}

/**
 * For a view that the page returns to by itself, where a changed file needs no warning.
 * @param {Link} link
 */
const unchecked = ({ path, keys: { h, ...keys } }) => ({ path, keys });

export class App {
  #samples = fetchSamples();
  #opener = new Opener();
  #header = new Header(this.#opener, this.#samples, () =>
    withExtras((extras) => this.#offered(extras)),
  );
  #visits = new Visits();
  #loader = new Loader();
  #changes = new Changes(this.#loader);
  /** @type {InstanceType<Extras["Palette"]> | undefined} */ #palette;
  #listings = new Listings(this.#loader);
  #files = new FilesPane(byId("files"), this.#listings);
  #stage = new Stage(this.#loader, this.#listings, this.#changes, (path) => this.#refresh(path));
  #progress = new Progress(this.#loader);
  #commands;
  #page = this.#stage.page;

  #desk = new Desk([]);
  /** @type {Promise<void> | null} */ #listing = null;
  /** @type {string | null} The path on show. */ #path = null;
  /** @type {Link | null} A link whose source is not open yet. */ #waiting = null;
  /** @type {Record<string, string>} */ #lastingKeys = {};
  /** @type {State} As of the last view that was finished. */ #state = "empty";
  /** @type {Promise<unknown>} Whether a link that brought its files has their edits too. */
  #carriesEdits = Promise.resolve();
  /** Counts navigations, so that one that was overtaken can stop. */
  #turn = 0;
  /** @type {{ turn: number, link: Link, how: How } | null} What has yet to be found. */
  #going = null;
  #addressTimer = 0;
  #isEmbedded = false;
  /** @type {import("./panes/tours.js").Tour | null} The card whose link is loading. */ #tour =
    null;

  constructor() {
    const [opener, files, stage, header] = [this.#opener, this.#files, this.#stage, this.#header];
    const showChanges = () => withExtras((extras) => extras.showChanges(this.#page));
    const hasChanges = () => this.#changes.in(this.#desk.sources).length > 0;
    const search = () => this.#search();
    this.#commands = pageCommands({
      opener,
      files,
      stage,
      header,
      search,
      hasChanges,
      showChanges,
    });
    removeScratch();

    on(opener, "source", (opened) => this.#open(opened));
    on(header, "remove", (source) => this.#remove(source));
    on(header, "copy", () => copyLink(this.#pinnedLink()));
    on(header, "search", () => this.#search());
    on(header, "keys", () => withExtras((extras) => extras.showKeys()));
    on(stage, "users", (texture) => this.#search("Used by", texture));
    on(header, "changes", showChanges);
    on(stage.viewport, "dragged", (drag) => withExtras((it) => it.move(this.#page, drag)));
    on(stage, "edited", () => {
      this.#reload({ isEdited: true });
      files.markChanges();
    });
    on(this.#changes, "change", () => this.#noteChanges());
    on(files, "navigate", (path) => this.#navigate({ path, keys: {} }));
    on(stage, "navigate", (link) => this.#navigate(link));
    on(stage, "progress", (text) => this.#progress.say(text));
    on(stage, "reload", () => this.#reload());
    on(stage, "change", () => {
      this.#addressTimer ||= setTimeout(() => this.#writeAddress(), ADDRESS_DELAY_MS);
    });
    on(this.#visits, "arrive", (isReturn) => this.#arrive(isReturn));
    document.addEventListener("click", (event) => {
      const link = /** @type {Element} */ (event.target).closest("a[data-inner]");
      if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      this.#navigate(parseLink(link.getAttribute("href") ?? ""));
    });
    listenForKeys(this.#commands);
    listenForMenus((...asked) => withExtras((it) => it.showContextMenu(this.#page, ...asked)));
    const [link, served] = [parseLink(location.hash), servedSource()];
    if (served) this.#mount(new Desk([served]));
    this.#follow({ ...link, path: link.path || (served?.loneFile ?? "") });
  }

  /**
   * The commands that make sense now.
   * @param {Extras} extras
   */
  #offered(extras) {
    const { changeCommands, exportCommands, shareCommands, studyCommands } = extras;
    const pointed = [extras.partActions, extras.faceActions, extras.fieldActions];
    const { sources, first } = this.#desk;
    const isLinked = first?.sample || first?.linkKeys.url || first?.linkKeys.data;
    const isAsLinked = sources.length === 1 && this.#inForce.length === 0;
    const view = {
      isSelfContained: Boolean(isLinked) && isAsLinked,
      link: () => this.#pinnedLink(),
    };
    return [
      ...this.#commands.filter(isOffered),
      ...changeCommands(this.#page),
      ...studyCommands(this.#page, this.#opener, () => this.#search("jq")),
      ...exportCommands(this.#stage, this.#loader, first?.name ?? ""),
      ...shareCommands(this.#stage.shown, this.#loader, view),
      ...(this.#stage.shown ? pointed.flatMap((actions) => actions(this.#page)) : []),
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

  /** @returns {Link} */
  get #link() {
    const { shown } = this.#stage;
    // A file from an added source is not among those that the first one's link brings.
    const brought = !shown?.layers[0]?.editedAs?.source && this.#desk.first?.linkKeys;
    const embed = this.#isEmbedded && { embed: "1" };
    const keys = { src: this.#desk.id, ...this.#stage.keys, ...embed, ...brought };
    return this.#waiting ?? { path: this.#path ?? shown?.path ?? "", keys };
  }

  #writeAddress() {
    clearTimeout(this.#addressTimer);
    this.#addressTimer = 0;
    if (this.#path !== null) this.#visits.replace(formatLink(this.#link));
  }

  /** A link to the view that shows the same in any window, at any time. */
  async #pinnedLink() {
    this.#stage.pinTick();
    const [carriesEdits] = await Promise.all([this.#carriesEdits, this.#stage.pinCamera()]);
    this.#writeAddress();
    const [link, edited] = [this.#link, this.#inForce];
    const isCarried = carriesEdits && link.keys.data;
    const lacksEdits = edited.some(({ source }) => !isCarried || source !== this.#desk.first);
    return { link, lacksEdits };
  }

  get #inForce() {
    return this.#changes.in(this.#desk.sources).filter((change) => !change.isAside);
  }

  #noteChanges() {
    const { first, sources } = this.#desk;
    this.#header.showChanges(this.#changes.in(sources).length);
    if (!first?.linkKeys.data || !this.#loader.isOverlaid) return;
    const carry = () => withExtras((extras) => extras.carryEdits(first, this.#changes.in([first])));
    this.#carriesEdits = this.#carriesEdits.then(carry).finally(() => this.#writeAddress());
  }

  /** Notes the view for Back to return to. */
  #leave() {
    if (this.#path === null) return;
    Object.assign(this.#visits.shown, { link: unchecked(this.#link), place: this.#stage.place });
    this.#path = null;
  }

  /** Carries on with the view that was about to be left. */
  #stay() {
    this.#visits.turnBack();
    this.#path = this.#stage.shown?.path ?? null;
    this.#embed(this.#isEmbedded ? "1" : undefined);
    this.#progress.stop();
    setState(this.#state);
  }

  /** @param {string | undefined} key */
  #embed(key) {
    return showEmbedded(key, () => this.#link);
  }

  /**
   * Goes somewhere new in the open sources.
   * @param {Link} link
   * @param {How} [how]
   */
  #navigate({ path, keys }, how = { ifMissing: "stay" }) {
    if (path === this.#path && Object.keys(keys).length === 0 && !this.#stage.hasTool) return;
    this.#writeAddress();
    this.#leave();
    // A folder has no options of its own, but should not lose them for the next model.
    const { shown } = this.#stage;
    if (shown?.controls.length) this.#lastingKeys = lastingKeys(shown, this.#stage.keys);
    const link = { path, keys: { ...keys, ...(this.#isEmbedded && { embed: "1" }) } };
    this.#show(link, { ...how, isNew: true, lasting: this.#lastingKeys });
  }

  /** @param {boolean} isReturn By Back or Forward, rather than by a pasted link. */
  async #arrive(isReturn) {
    withdrawQuestions();
    this.#leave();
    const { desk: own, link = parseLink(location.hash), place } = this.#visits.current;
    // Back from a sample leads to the first page, and its other cards.
    const isFirstPage = isReturn && !link.path && Object.keys(link.keys).length === 0;
    const hasOnlySample = this.#desk.first?.sample && this.#desk.sources.length === 1;
    const desk = own ?? (isFirstPage && hasOnlySample ? new Desk([]) : undefined);
    if (!desk) return this.#follow(link, { isReturn });
    if (desk !== this.#desk) {
      const turn = ++this.#turn;
      const agrees = await this.#mayClose({ isReturn });
      if (turn !== this.#turn) return;
      if (!agrees) return this.#stay();
      this.#mount(desk);
    }
    this.#show(link, { place });
  }

  /** @param {How} [how] */
  async #mayClose({ isReturn } = {}) {
    const { sources } = this.#desk;
    return (await this.#mayLose(sources)) && (!isReturn || this.#desk.mayGiveWay());
  }

  /**
   * Changes that the browser has stored are there again when their source is.
   * @param {Source[]} sources
   */
  async #mayLose(sources) {
    const lost = this.#changes.in(sources).filter((change) => !change.isKept);
    if (lost.length === 0) return true;
    const question = { title: "Discard your changes?", yes: "Discard", no: "Keep editing" };
    const names = lost.map(({ file }) => nameOf(file.key)).join(", ");
    const agrees = await askUser(question, h("p", {}, `The changes to ${names} are not stored.`));
    if (agrees) this.#changes.drop(lost);
    return agrees;
  }

  /**
   * After a change that the bytes pane has not made.
   * @param {string} [path]
   */
  async #refresh(path) {
    setState("loading");
    this.#listings.forgetAll();
    this.#listing = null;
    if (path !== undefined && path !== this.#stage.shown?.path) {
      this.#leave();
      return this.#navigate({ path, keys: {} }, { ifMissing: "climb" });
    }
    await this.#reload({ place: this.#stage.place, ifMissing: "climb" });
  }

  /** @param {How} [how] */
  async #reload(how) {
    // An edit may finish after the user has left for somewhere else.
    if (this.#going?.turn === this.#turn) return this.#show(this.#going.link, this.#going.how);
    setState("loading");
    const turn = ++this.#turn;
    await this.#stage.pinCamera();
    if (turn === this.#turn) await this.#show(unchecked(this.#link), how);
  }

  /** @param {import("./sources/opener.js").Opened} opened */
  async #open({ source, mode, start, target }) {
    if (target && (await withExtras((it) => it.takeDrop(this.#page, source, target)))) return;
    const { shown, keys, place } = this.#stage;
    const using = shown && keysToUse(shown, keys, source.looseFiles);
    if ((mode === "add" || using !== null) && this.#opener.canAdd) {
      const here = this.#waiting ?? unchecked(this.#link);
      this.#desk.add(source);
      this.#mount(this.#desk);
      return this.#show({ ...here, keys: { ...here.keys, ...using } }, { place });
    }
    if (!(await this.#mayClose())) return;
    const waiting = start === undefined && this.#waiting;
    this.#writeAddress();
    this.#leave();
    this.#mount(new Desk([source]));
    if (!waiting) return this.#navigate({ path: start ?? source.loneFile, keys: {} }, {});
    // Any source that has the file opens the link, even the file by itself.
    const isAlone = nameOf(waiting.path).toLowerCase() === source.loneFile.toLowerCase();
    this.#show(isAlone ? { ...waiting, path: source.loneFile } : waiting);
  }

  /** @param {Source} source */
  async #remove(source) {
    if (!(await this.#mayLose([source]))) return;
    const [here, { place }] = [unchecked(this.#link), this.#stage];
    this.#desk.remove(source);
    this.#mount(this.#desk);
    if (!this.#desk.first) return this.#show({ path: "", keys: {} }, { isNew: true });
    this.#show(here, { place, ifMissing: "climb" });
  }

  /** @param {Desk} desk */
  #mount(desk) {
    this.#desk = desk;
    this.#opener.canAdd = desk.first?.isForeign === false;
    this.#changes.adopt(desk.sources);
    this.#loader.mount(desk.sources);
    this.#listings.forgetAll();
    byId("files").hidden = !desk.first;
    this.#listing = null;
    this.#noteChanges();
  }

  /** Lists the sources' top folder once, or again if that was cancelled or lost in a crash. */
  #topListed() {
    const { sources } = this.#desk;
    this.#listing ??= this.#listTop(this.#desk).catch((error) => {
      if (sources === this.#desk.sources) this.#listing = null;
      throw error;
    });
    return this.#listing;
  }

  /** @param {Desk} desk */
  async #listTop(desk) {
    const [first, newest] = [desk.sources[0], desk.sources[desk.sources.length - 1]];
    await this.#changes.restore();
    const [kind] = await Promise.all([
      this.#loader.ask({ verb: "identify" }),
      this.#files.reload(),
    ]);
    desk.id ||= first.sample || kind || first.name;
    remember(newest, first === newest ? desk.id : newest.name);
  }

  /**
   * Shows a link from outside the page, which may bring a source with it.
   * @param {Link} link
   * @param {How} [how]
   */
  async #follow(link, how) {
    if (!bringsSource(link, this.#desk.first)) return this.#show(link, how);
    const turn = ++this.#turn;
    const { data, url, ...keys } = link.keys;
    this.#embed(keys.embed);
    setState("loading");
    try {
      const source = await fromLink(link, () => setState(this.#state));
      const agrees = source && turn === this.#turn && (await this.#mayClose(how));
      if (turn !== this.#turn) return;
      if (!agrees) return this.#desk.first ? this.#stay() : this.#show({ ...link, keys });
      this.#mount(new Desk([source]));
      const isNamed = data ? keys.with : link.path;
      this.#show(isNamed ? link : { ...link, path: source.loneFile });
    } catch (error) {
      if (turn === this.#turn) this.#fail(link, {}, error);
    }
  }

  /**
   * @param {Link} link
   * @param {How} [how]
   * @returns {Promise<void>}
   */
  async #show(link, how = {}) {
    const turn = ++this.#turn;
    this.#path = null;
    this.#embed(link.keys.embed);
    const isSample = link.keys.src?.startsWith("sample-") && !how.ifMissing;
    if (!this.#desk.first && !isSample) return this.#wait(link, how);
    setState("loading");
    this.#going = { turn, link, how };
    this.#progress.start(nameOf(link.path) || this.#desk.first?.name || "the sample");
    try {
      // Another sample cannot stand in, although it may have the path.
      const open = this.#desk.sources.length === 1 && this.#desk.first?.sample;
      let shown = isSample && open && open !== link.keys.src ? null : await this.#load(link, how);
      const sample =
        !shown && isSample && (await this.#samples).find((it) => it.id === link.keys.src);
      if (sample && sample.id !== this.#desk.first?.sample && turn === this.#turn) {
        const agrees = await this.#mayClose(how);
        if (turn !== this.#turn) return;
        if (!agrees) return this.#stay();
        this.#mount(new Desk([fromSample(sample)]));
        shown = await this.#load(link, how);
      }
      if (turn !== this.#turn) return;
      this.#going = null;
      if (!shown) return this.#miss(link, how);
      this.#settle(link, how, shown.path);
      const keys = { ...offeredKeys(shown, how.lasting ?? {}), ...link.keys };
      const [isWell] = await Promise.all([
        this.#stage.show(shown, keys, how),
        this.#files.reveal(shown.path),
      ]);
      if (turn !== this.#turn) return;
      this.#path = shown.path;
      this.#writeAddress();
      this.#finish(isWell ? "ready" : "error");
    } catch (error) {
      if (turn === this.#turn) this.#fail(link, how, error);
    } finally {
      if (turn === this.#turn) this.#progress.stop();
    }
  }

  /**
   * Null if no open source has the path.
   * @param {Link} link
   * @param {How} how
   */
  async #load({ path, keys }, { lasting }) {
    if (!this.#desk.first) return null;
    await this.#topListed();
    try {
      return await this.#loader.ask({ verb: "open", path, options: { ...lasting, ...keys } });
    } catch (error) {
      if (error instanceof Error && error.name === "NotFoundError") return null;
      throw error;
    }
  }

  /**
   * Makes the link the one on show, from which there is no staying with the last.
   * @param {Link} link
   * @param {How} how
   * @param {string} path For the header.
   */
  #settle(link, how, path) {
    const { first, sources } = this.#desk;
    if (how.isNew) {
      this.#visits.push(formatLink({ ...link, keys: { ...link.keys, ...first?.linkKeys } }));
      how.isNew = false;
    }
    this.#visits.settle();
    this.#visits.shown.desk = first && this.#desk;
    this.#isEmbedded = this.#embed(link.keys.embed);
    this.#waiting = null;
    this.#header.showPath(sources, path);
    byId("welcome").hidden = true;
  }

  /** @param {State} state */
  #finish(state) {
    this.#state = state;
    setState(state);
    const tour = this.#tour;
    this.#tour = null;
    if (tour && state === "ready" && parseLink(tour.link).path === this.#path) {
      withExtras((extras) => extras.takeFirstStep(this.#page, tour));
    }
  }

  /**
   * @param {Link} link
   * @param {How} how
   */
  #miss(link, how) {
    if (how.ifMissing === "climb" && link.path) {
      return this.#show({ path: folderOf(link.path), keys: {} }, { ifMissing: "climb" });
    }
    if (how.ifMissing !== "stay") return this.#wait(link, how);
    toast(`There is no ${link.path} in ${this.#desk.name}.`);
    this.#stay();
  }

  /**
   * Shows the empty page, and with it what the link needs.
   * @param {Link} link
   * @param {How} how
   */
  #wait(link, how) {
    this.#settle(link, how, "");
    this.#waiting = link.path || link.keys.src ? link : null;
    const lacking = this.#desk.sources.map((source) => source.name).join(" or ");
    this.#stage.clear();
    showWelcome(byId("welcome"), this.#opener, this.#samples, this.#waiting, lacking, (tour) => {
      this.#tour = tour;
    });
    byId("welcome").hidden = false;
    this.#finish(lacking ? "error" : "empty");
  }

  /**
   * @param {Link} link
   * @param {How} how
   * @param {unknown} error
   */
  #fail(link, how, error) {
    const text = isCancelled(error) ? "Loading was cancelled." : messageOf(error);
    this.#settle(link, how, link.path);
    this.#stage.clear([{ level: "error", text, offset: null }]);
    this.#finish("error");
  }
}
