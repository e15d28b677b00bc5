// Netloom and bpmn-js behind one interface: open a net, and bring one of its tasks to the middle at full size.
import { pnml } from "../nets.js";

/**
 * @typedef {import("@playwright/test").Page} Page
 * @typedef {import("../nets.js").Net} Net
 * @typedef {{ page: Page, open: (net: Net) => Promise<number>, approach: (id: string) => Promise<{ x: number, y: number }> }} Editor
 */

/**
 * @param {Page} page
 * @param {string} selector
 */
async function middle(page, selector) {
  await page.waitForTimeout(700);
  const box = await page.locator(selector).first().boundingBox();
  if (!box) throw new Error(`${selector} is not on screen`);
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

/**
 * @param {Page} page
 * @param {string} address
 * @returns {Promise<Editor>}
 */
export async function netloom(page, address) {
  await page.goto(address);
  await page.getByRole("status").getByText("Sound").waitFor();
  let opened = 0;
  const paste = (/** @type {{ text: string, name: string }} */ { text, name }) =>
    new Promise((done) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", text);
      const start = performance.now();
      const observer = new MutationObserver(() => {
        if (!document.title.startsWith(name)) return;
        observer.disconnect();
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => done(document.querySelector(".canvas g")?.getBoundingClientRect() && performance.now() - start);
        port2.postMessage(null);
      });
      observer.observe(document.head, { subtree: true, childList: true, characterData: true });
      document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    });
  return {
    page,
    open: (net) => page.evaluate(paste, { name: `Net ${++opened}`, text: pnml(net, `Net ${opened}`) }),
    async approach(id) {
      await page.keyboard.press("Control+f");
      await page.keyboard.type(id);
      await page.getByRole("option").filter({ has: page.getByText(id, { exact: true }) }).click();
      return middle(page, `g.task[data-id="${id}"]`);
    },
  };
}

/**
 * The same drawing in BPMN: a task for each task, an event for each place, a flow for each arc.
 * @param {Net} net
 */
function bpmn({ nodes, arcs }) {
  const at = new Map(nodes.map((node) => [node.id, `x="${node.x}" y="${node.y}"`]));
  const elements = nodes.map(({ id, isTask }) => (isTask ? `<task id="${id}" name="${id}"/>` : `<intermediateThrowEvent id="${id}"/>`));
  const flows = arcs.map(([from, to], n) => `<sequenceFlow id="f${n}" sourceRef="${from}" targetRef="${to}"/>`);
  const shapes = nodes.map(({ id, x = 0, y = 0 }) => `<b:BPMNShape bpmnElement="${id}"><dc:Bounds x="${x - 20}" y="${y - 20}" width="40" height="40"/></b:BPMNShape>`);
  const edges = arcs.map((ends, n) => `<b:BPMNEdge bpmnElement="f${n}">${ends.map((id) => `<di:waypoint ${at.get(id)}/>`).join("")}</b:BPMNEdge>`);
  return `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:b="http://www.omg.org/spec/BPMN/20100524/DI"
    xmlns:dc="http://www.omg.org/spec/DD/20100524/DC" xmlns:di="http://www.omg.org/spec/DD/20100524/DI" id="d" targetNamespace="bench">
    <process id="p">${elements.join("")}${flows.join("")}</process>
    <b:BPMNDiagram><b:BPMNPlane bpmnElement="p">${shapes.join("")}${edges.join("")}</b:BPMNPlane></b:BPMNDiagram></definitions>`;
}

/**
 * @param {Page} page
 * @param {string} address Where bpmn-js's `dist` folder is served.
 * @returns {Promise<Editor>}
 */
export async function bpmnJs(page, address) {
  await page.setContent('<div id="host" style="position:fixed;inset:52px 300px 0 0"></div>');
  await page.addStyleTag({ url: `${address}assets/diagram-js.css` });
  await page.addScriptTag({ url: `${address}bpmn-modeler.production.min.js` });
  const modeler = await page.evaluateHandle('new BpmnJS({ container: "#host" })');
  return {
    page,
    open: (net) =>
      modeler.evaluate(async (/** @type {any} */ modeler, text) => {
        const start = performance.now();
        const { warnings } = await modeler.importXML(text);
        if (warnings.length) throw new Error(warnings[0].message);
        modeler.get("canvas").zoom("fit-viewport");
        document.querySelector("#host g")?.getBoundingClientRect();
        return performance.now() - start;
      }, bpmn(net)),
    async approach(id) {
      await modeler.evaluate((/** @type {any} */ modeler, id) => {
        const { x, y } = modeler.get("elementRegistry").get(id);
        modeler.get("canvas").viewbox({ x: x - 630, y: y - 450, width: 1260, height: 900 });
      }, id);
      return middle(page, `[data-element-id="${id}"] .djs-visual`);
    },
  };
}
