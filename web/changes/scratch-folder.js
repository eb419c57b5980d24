export const SCRATCH = "saving";
/** Each page that has a file there holds it. */
export const LOCK = "hexcavate.saving";

/** Removes what a page that was closed has left. */
export async function removeScratch() {
  const remove = async () =>
    (await navigator.storage.getDirectory()).removeEntry(SCRATCH, { recursive: true });
  await navigator.locks
    ?.request(LOCK, { ifAvailable: true }, (lock) => lock && remove())
    .catch(() => {});
}
