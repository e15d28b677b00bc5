import { firstScreenBytes } from "../bench/size.js";
import { pnml, sketch, winding } from "../nets.js";
import { expect, test } from "./studio.js";

const SMALL = sketch(["Ask: i > p", "Answer: p > o"]);

test("opens on Handle Complaint, with its verdict", async ({ studio }) => {
  await expect(studio.name).toHaveValue("Handle Complaint");
  await expect(studio.canvas.locator("g.task")).toHaveCount(8);
  await expect(studio.verdict).toHaveText("Sound");
});

test("the first screen is at most 1.5 MB gzipped, and needs no worker", async ({ newTab }) => {
  expect(firstScreenBytes()).toBeLessThanOrEqual(1_500_000);
  const studio = await newTab();
  await studio.page.route(/worker/, (route) => route.abort());
  await studio.visit();
  await expect(studio.label("Record")).toBeVisible();
  await expect(studio.verdict).toHaveText("Undecided");
  await studio.page.unroute(/worker/);
  await studio.button("Check again").click();
  await expect(studio.verdict).toHaveText("Sound");
});

test("opens PNML by picker, drop and paste, and lays it out", async ({ studio }) => {
  await studio.pick("a.pnml", pnml(SMALL, "Picked"));
  await expect(studio.name).toHaveValue("Picked");
  expect((await studio.at("Ask"))[0]).toBeLessThan((await studio.at("Answer"))[0]);
  await studio.page.evaluate((text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "b.pnml"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  }, pnml(SMALL, "Dropped"));
  await expect(studio.name).toHaveValue("Dropped");
  await studio.page.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, `<?xml version="1.0" encoding="ISO-8859-1"?>${pnml(SMALL, "Eingefügt")}`);
  await expect(studio.name).toHaveValue("Eingefügt");
});

test("a damaged file says where, and the open work stays", async ({ studio }) => {
  await studio.pick("broken.pnml", pnml(SMALL, "Broken").replace('target="Answer"', 'target="Nobody"'));
  await expect(studio.dialog).toContainText(/broken.pnml.*Line 9, column 1.*Nobody/);
  await studio.button("Close").click();
  await expect(studio.name).toHaveValue("Handle Complaint");
});

test("what cannot be kept is named, and gets no verdict until it is accepted", async ({ studio }) => {
  await studio.pick("reset.pnml", pnml(SMALL, "Reset").replace("</page>", '<arc source="i" target="Answer"><type value="reset"/></arc></page>'));
  await expect(studio.verdict).toHaveText("Undecided");
  await expect(studio.panel).toContainText("Reset arcs are left out");
  await studio.button("Judge it as drawn").click();
  await expect(studio.verdict).toHaveText("Sound");
});

test("a crash of the page says so", async ({ studio }) => {
  await studio.page.evaluate(() => dispatchEvent(new ErrorEvent("error", { error: new WebAssembly.RuntimeError("unreachable") })));
  await expect(studio.page.getByRole("alert")).toContainText("Reload the page");
});

test("names stay text", async ({ studio }) => {
  const name = '<img src=x onerror="throw 1">';
  await studio.pick("x.netloom", JSON.stringify({ netloom: 1, name, workflows: [{ id: "m", tasks: [{ id: `">${name}`, name: "<b>&amp;" }] }] }));
  await expect(studio.label("<b>&amp;")).toBeVisible();
  await expect(studio.page.locator("img")).toHaveCount(0);
});

test("pans, zooms and fits by mouse and trackpad", async ({ studio }) => {
  const span = async () => Math.round((await studio.at("File"))[0] - (await studio.at("Record"))[0]);
  const [start, width] = [await studio.at("Collect"), await span()];
  await studio.drag([300, 700], [340, 650]);
  await expect.poll(async () => Math.round((await studio.at("Collect"))[1] - start[1])).toBe(-50);
  await studio.page.mouse.wheel(0, 120);
  await expect.poll(span).toBeLessThan(width * 0.9);
  await studio.button("Fit to the window").click();
  await expect.poll(span).toBe(width);
  await studio.page.waitForTimeout(250);
  await studio.page.mouse.move(300, 700);
  await studio.page.mouse.wheel(12, 5);
  await expect.poll(async () => Math.round((await studio.at("Collect"))[0] - start[0])).toBe(-12);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true });

  test("two fingers zoom, and nothing overflows", async ({ studio }) => {
    const size = async () => (await studio.canvas.locator('g.task[data-id="t4"]').boundingBox()).width;
    const before = await size();
    await studio.swipe([[170, 220], [210, 220]], [[130, 220], [250, 220]]);
    await expect.poll(size).toBeGreaterThan(2.5 * before);
    expect(await studio.page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  });
});

test("20,000 nodes open, and one can be found among them", async ({ studio }) => {
  await studio.pick("large.pnml", pnml(winding(20_000), "Large"));
  await expect(studio.name).toHaveValue("Large");
  await expect(studio.verdict).toHaveText("Sound");
  await studio.keys("Control+f");
  await studio.page.keyboard.type("n12345");
  await studio.keys("Enter");
  await expect(studio.label("n12345")).toBeVisible();
  const before = await studio.canvas.locator("g.task").first().getAttribute("data-id");
  await studio.page.locator(".minimap").click({ position: { x: 60, y: 20 } });
  await expect(studio.canvas.locator("g.task").first()).not.toHaveAttribute("data-id", before);
  expect(await studio.canvas.locator("g").count()).toBeLessThan(2000);
});
