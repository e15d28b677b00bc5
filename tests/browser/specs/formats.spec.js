import { fileURLToPath } from "node:url";
import { expect, test } from "./studio.js";

const ODD = `<img src=x onerror="throw 1"> & 'שלום' \\ 🧵`;
const BPMN = `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"><process id="p">
  <startEvent id="s"/><task id="a" name="Assess"/><exclusiveGateway id="x" name="Justified?"/><task id="b" name="Pay"/><task id="c" name="Refuse"/>
  <parallelGateway id="j"/><task id="d" name="File"/><endEvent id="e"/>
  ${["sa", "ax", "xb", "xc", "bj", "cj", "jd", "de"].map(([from, to]) => `<sequenceFlow id="${from}${to}" sourceRef="${from}" targetRef="${to}"/>`).join("")}
</process></definitions>`;

test("a BPMN file opens, and its fault is told in its own names", async ({ studio }) => {
  await studio.pick("claims.bpmn", BPMN);
  await expect(studio.verdict).toHaveText("Not sound");
  await expect(studio.panel).toContainText("Justified? chooses one branch, but the parallel join before File waits for both.");
  await expect(studio.label("Justified?")).toBeVisible();
  await studio.pick("late.bpmn", BPMN.replace("</process>", `<boundaryEvent id="t" name="Late" attachedToRef="a" cancelActivity="false"/></process>`));
  await expect(studio.verdict).toHaveText("Undecided");
  await expect(studio.panel).toContainText("read as stopping it: Late");
});

test("typed text opens as a net, and comes back from each format with its names", async ({ studio }) => {
  await studio.pick("typed.txt", `Record @Clerk: start -> a b\n${JSON.stringify(ODD)}: a -> c\nFile: b c -> end`);
  await expect(studio.name).toHaveValue("typed");
  const before = await studio.document();
  expect(before.workflows[0].tasks[1].name).toBe(ODD);
  for (const format of ["BPMN", "XPDL"]) {
    const file = await studio.download(`Save as ${format}`);
    await studio.blank();
    await studio.pick("back.xml", file);
    await expect(studio.name).toHaveValue("typed");
    expect(await studio.document()).toEqual(before);
  }
  expect(String(await studio.download("Save as DOT"))).toContain("t0 -> p1");
  expect(String(await studio.download("Save as sets in LaTeX"))).toContain("(\\mbox{start}, \\mbox{Record})");
});

test("bpmn-js opens each example without a warning", async ({ studio, context }) => {
  const viewer = await context.newPage();
  await viewer.setContent(`<div id="canvas" style="height:800px"></div>`);
  await viewer.addScriptTag({ path: fileURLToPath(new URL("../../../node_modules/bpmn-js/dist/bpmn-viewer.production.min.js", import.meta.url)) });
  for (const name of ["A complaint that gets stuck", "A complaint with data", "Process an order", "Align homologous sequences"]) {
    await studio.example(name);
    const xml = String(await studio.download("Save as BPMN"));
    await studio.keys("Escape");
    const found = await viewer.evaluate(async (xml) => {
      const own = new globalThis.BpmnJS({ container: "#canvas" });
      const { warnings } = await own.importXML(xml);
      return [warnings.map(String), own.get("elementRegistry").getAll().length > 10];
    }, xml);
    expect(found).toEqual([[], true]);
  }
});

test("a table in a Windows encoding opens once its encoding is chosen", async ({ studio }) => {
  await studio.pick("plan.csv", Buffer.from("task;duration\n\xcf\xeb\xe0\xed;1,5", "latin1"));
  await expect(studio.dialog).toContainText("Ïëàí;1,5");
  await studio.dialog.getByLabel("Encoding", { exact: true }).selectOption({ label: "Cyrillic (windows-1251)" });
  await expect(studio.dialog).toContainText("План;1,5");
  await studio.button("Open").click();
  await expect(studio.label("План")).toBeVisible();
});

test("an export leaves the cases out until they are asked for, and Share says what a link holds", async ({ studio, newTab }) => {
  expect(String(await studio.download("Save as PNML"))).not.toContain("arrival");
  await expect(studio.dialog).toContainText("Left out of the file, as private: 2 cases.");
  expect(String(await studio.saveBy("Save again with the private data"))).toContain("arrival");
  await expect(studio.dialog).toContainText("Whoever has the file can read 2 cases.");
  await studio.keys("Escape");
  await studio.button("Share").click();
  await expect(studio.dialog).toContainText("and also 2 cases");
  await studio.dialog.getByLabel("Include cases").click();
  await expect(studio.dialog).toContainText("It holds no cases");
  await studio.keys("Escape");
  await studio.button("Share").click();
  await expect(studio.dialog.getByLabel("Include cases")).not.toBeChecked();
  const recipient = await (await newTab()).visit(await studio.page.getByLabel("Link", { exact: true }).inputValue());
  expect((await recipient.document()).cases).toBeUndefined();
});
