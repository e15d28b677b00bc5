// Nets of any size, as PNML.

/**
 * @typedef {{ id: string, isTask: boolean, x?: number, y?: number, tokens?: number }} Node
 * @typedef {{ nodes: Node[], arcs: [string, string][] }} Net
 */

/**
 * A net from rows such as "A: i > a b". The place `i` gets a token.
 * @param {string[]} rows
 * @returns {Net}
 */
export function sketch(rows) {
  /** @type {Map<string, Node>} */
  const nodes = new Map();
  /** @type {[string, string][]} */
  const arcs = [];
  for (const row of rows) {
    const [[task], inputs, outputs] = row.split(/[:>]/).map((words) => words.split(" ").filter(Boolean));
    nodes.set(task, { id: task, isTask: true });
    for (const id of [...inputs, ...outputs]) nodes.set(id, { id, isTask: false, tokens: Number(id === "i") });
    for (const place of inputs) arcs.push([place, task]);
    for (const place of outputs) arcs.push([task, place]);
  }
  return { nodes: [...nodes.values()], arcs };
}

/**
 * Parallel lanes of tasks: sound, with (length + 1) ** count + 2 markings.
 * @param {number} count
 * @param {number} length
 */
export function lanes(count, length) {
  const all = Array.from({ length: count }, (_, lane) => lane);
  const places = (/** @type {number} */ step) => all.map((lane) => `p${lane}_${step}`).join(" ");
  const tasks = all.flatMap((lane) => Array.from({ length }, (_, step) => `t${lane}_${step}: p${lane}_${step} > p${lane}_${step + 1}`));
  return sketch([`Fork: i > ${places(0)}`, ...tasks, `Join: ${places(length)} > o`]);
}

/**
 * A sound chain that winds down the page in rows, `size` nodes in all but for its last place.
 * @param {number} size
 * @returns {Net}
 */
export function winding(size) {
  const width = 2 * Math.round(Math.sqrt(size / 2));
  const nodes = Array.from({ length: size + 1 }, (_, n) => {
    const [row, column] = [Math.floor(n / width), n % width];
    return { id: `n${n}`, isTask: n % 2 === 1, x: 100 + 90 * (row % 2 ? width - 1 - column : column), y: 100 + 130 * row, tokens: Number(n === 0) };
  });
  return { nodes, arcs: nodes.slice(1).map((node, n) => [nodes[n].id, node.id]) };
}

/**
 * @param {Net} net
 * @param {string} name
 */
export function pnml({ nodes, arcs }, name) {
  const label = (/** @type {string} */ kind, /** @type {unknown} */ text) => `<${kind}><text>${text}</text></${kind}>`;
  const elements = nodes.map(({ id, isTask, x, y, tokens }) => {
    const graphics = x === undefined ? "" : `<graphics><position x="${x}" y="${y}"/></graphics>`;
    return isTask
      ? `<transition id="${id}">${label("name", id)}${graphics}</transition>`
      : `<place id="${id}">${graphics}${tokens ? label("initialMarking", tokens) : ""}</place>`;
  });
  const links = arcs.map(([from, to], n) => `<arc id="arc${n}" source="${from}" target="${to}"/>`);
  return `<pnml><net id="net">${label("name", name)}<page id="page">\n${[...elements, ...links].join("\n")}\n</page></net></pnml>`;
}
