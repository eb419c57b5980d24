import { App } from "./app.js";
import { engine } from "./engine.js";
import { keepOffline } from "./offline/offline.js";
import { byId } from "./ui/dom.js";
import { splitter } from "./ui/splitter.js";

const [files, inspector, bytes] = ["files", "inspector", "bytes"].map(byId);
files.after(splitter(files, "right", "Files width", "--files-width"));
inspector.before(splitter(inspector, "left", "Inspector width", "--inspector-width"));
bytes.before(splitter(bytes, "top", "Bytes height", "--bytes-height"));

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

new App();
keepOffline(engine.then(firstView));
