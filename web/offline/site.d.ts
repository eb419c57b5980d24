/** What the build tells the service worker: each file's SHA-256 by its path, and a hash of all. */
declare const SITE: { version: string; files: Record<string, string> };
