// Starts the page from one HTML file, which holds each part gzipped and in base64.

/** @param {string} id */
const packed = (id) => document.getElementById(id)?.textContent ?? "";

/** @param {string} text */
function unpack(text) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = letters.charCodeAt(index);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}

/** @param {BlobPart[]} parts */
const script = (...parts) => URL.createObjectURL(new Blob(parts, { type: "text/javascript" }));

// A worker that a file has started can load nothing from elsewhere. So its script holds all of its code, and gives
// itself an address for the workers that it starts in turn.
const worker = `function begin() {
  ${await unpack(packed("worker-js")).text()}
  self.netloomWorker = URL.createObjectURL(new Blob([begin + ";begin()"], { type: "text/javascript" }));
  wasm_bindgen({ module_or_path: (${unpack})("${packed("worker-wasm")}").arrayBuffer() });
}`;
Object.assign(globalThis, { netloomWorker: script(worker, ";begin()") });
const { default: start } = await import(script(await unpack(packed("studio-js")).text()));
await start({ module_or_path: unpack(packed("studio-wasm")).arrayBuffer() });
