import { App } from "./app.js";
import { engine } from "./engine.js";
import { keepOffline, upgrade } from "./offline/offline.js";
import { byId } from "./ui/dom.js";
import { splitter } from "./ui/splitter.js";

const [files, inspector, bytes] = ["files", "inspector", "bytes"].map(byId);
files.after(
  splitter({ label: "Files width", axis: "x", name: "--files-width", pane: files, sign: 1 }),
);
inspector.before(
  splitter({
    label: "Inspector width",
    axis: "x",
    name: "--inspector-width",
    pane: inspector,
    sign: -1,
  }),
);
bytes.before(
  splitter({ label: "Bytes height", axis: "y", name: "--bytes-height", pane: bytes, sign: -1 }),
);

/** Settles once nothing is loading, so that the rest of the site does not delay a link's view. */
function firstView() {
  const root = document.documentElement;
  return new Promise((resolve) => {
    const look = () => root.dataset.state !== "loading" && resolve(watcher.disconnect());
    const watcher = new MutationObserver(look);
    watcher.observe(root, { attributeFilter: ["data-state"] });
    look();
  });
}

const current = engine.then((module) => upgrade().then(() => module));
new App(current);
keepOffline(current.then(firstView));
