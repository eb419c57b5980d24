/** The page's oldest worker of that name. Their addresses are blobs, which tell nothing. */
export async function workerNamed(page, name) {
  for (const worker of page.workers()) {
    if ((await worker.evaluate(() => self.name).catch(() => null)) === name) return worker;
  }
  throw new Error(`the page has no worker named ${name}`);
}
