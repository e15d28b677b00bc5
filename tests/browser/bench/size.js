import { readdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

const DIST = new URL("../../../dist/", import.meta.url);

/** The gzipped size of all that the page loads before it shows a net. */
export function firstScreenBytes() {
  const files = readdirSync(DIST, { recursive: true, encoding: "utf8" }).filter((name) => /^(index|build-\d+.(?!.*(worker|manifest)))/.test(name) && name.includes("."));
  return files.reduce((sum, name) => sum + gzipSync(readFileSync(new URL(name, DIST))).length, 0);
}
