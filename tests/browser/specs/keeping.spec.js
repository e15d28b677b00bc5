import { readFileSync } from "node:fs";
import { expect, test } from "./studio.js";

const recent = async (studio) => {
  await studio.menu("Recent documents");
  return studio.dialog.locator("b");
};

test("a link opens the same document in another browser", async ({ studio, browser, newTab }) => {
  await studio.rename("Für die Übung");
  const link = await studio.link();
  expect(link.length).toBeLessThanOrEqual(1000);
  const other = await (await newTab(await browser.newContext())).visit(link.replace("#", "index.html#"));
  expect(await other.document()).toEqual(await studio.document());
});

test("a link opens as a document of its own, and edits to it survive a reload", async ({ studio }) => {
  await studio.rename("Mine");
  await studio.visit(await studio.link());
  await expect(studio.page).toHaveURL(studio.address);
  await studio.rename("From the link");
  await studio.page.reload();
  await expect(studio.name).toHaveValue("From the link");
  await expect(await recent(studio)).toHaveText(["From the link", "Mine"]);
  await studio.dialog.getByText("Mine").click();
  await expect(studio.name).toHaveValue("Mine");
});

test("a cut-off link says so, and leaves the user's work in place", async ({ studio, newTab }) => {
  await studio.rename("Mine");
  const other = await newTab();
  await other.page.goto((await studio.link()).slice(0, -40));
  await expect(other.dialog).toContainText("This link is cut off: it lacks 40 characters.");
  await expect(other.name).toHaveValue("Mine");
});

test("an edit survives a reload, and opening something else at once", async ({ studio }) => {
  await studio.click("Pay");
  await studio.keys("Delete");
  await studio.example("Process an order");
  await (await recent(studio)).first().click();
  await expect(studio.canvas.locator("g.task")).toHaveCount(7);
  await studio.page.reload();
  await expect(studio.canvas.locator("g.task")).toHaveCount(7);
});

test("text that is still being typed is saved when the page is left", async ({ studio }) => {
  await studio.panel.getByLabel("Description").fill("Another");
  await studio.page.evaluate(() => document.body.dispatchEvent(new Event("beforeunload", { bubbles: true })));
  await studio.saved();
  await studio.page.reload();
  await expect(studio.panel.getByLabel("Description")).toHaveValue("Another");
});

test("two tabs never overwrite each other", async ({ studio, newTab }) => {
  await studio.rename("Shared");
  const other = await (await newTab()).visit();
  await expect(other.name).toHaveValue("Shared");
  await studio.rename("First tab");
  await other.rename("Second tab");
  await expect(other.page.getByText("your version is now a copy")).toBeVisible();
  await studio.page.reload();
  await expect(studio.name).toHaveValue("First tab");
  await expect(await recent(other)).toHaveText(["Second tab", "First tab"]);
});

test("when storage is full, the page says so and offers the file", async ({ newTab }) => {
  const studio = await newTab();
  await studio.page.addInitScript(() => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("", "QuotaExceededError");
    };
  });
  await studio.visit();
  await studio.click("Pay");
  await studio.keys("Delete");
  await expect(studio.page.getByRole("alert")).toContainText("not being saved");
  const [download] = await Promise.all([studio.page.waitForEvent("download"), studio.button("Download it").click()]);
  expect(download.suggestedFilename()).toBe("Handle Complaint.netloom");
  await Promise.all([studio.page.waitForEvent("dialog").then((question) => question.dismiss()), studio.menu("New workflow")]);
  await expect(studio.canvas.locator("g.task")).toHaveCount(7);
});

test("what is saved as PNML with its private data reads back unchanged", async ({ studio }) => {
  await studio.example("Process an order");
  const before = await studio.document();
  await studio.download("Save as PNML");
  const file = await studio.saveBy("Save again with the private data");
  await expect(studio.dialog).toContainText("subprocesses written out flat");
  await studio.button("Close").click();
  await studio.blank();
  await studio.pick("order.pnml", file);
  await expect(studio.name).toHaveValue("Process an order");
  expect(await studio.document()).toEqual(before);
});

test("pictures match the screen, highlights included", async ({ studio, context }) => {
  await studio.example("A complaint that gets stuck");
  await expect(studio.canvas.getByText("stuck here")).toBeVisible();
  const geometry = (root) =>
    [...root.querySelectorAll("g > path, g > rect, g > text")].map((shape) => ["d", "x", "y"].map((name) => shape.getAttribute(name)) + shape.textContent);
  const [onScreen, viewer] = [await studio.canvas.evaluate(geometry), await context.newPage()];
  await viewer.goto(`data:image/svg+xml;base64,${(await studio.download("Save as SVG")).toString("base64")}`);
  expect(await viewer.locator("svg").evaluate(geometry)).toEqual(onScreen);

  const redPixels = await studio.page.evaluate(async (png) => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(png)]));
    const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
    canvas.drawImage(image, 0, 0);
    return new Uint32Array(canvas.getImageData(0, 0, image.width, image.height).data.buffer).filter((pixel) => pixel === 0xff1f32c2).length;
  }, [...(await studio.download("Save as PNG"))]);
  expect(redPixels).toBeGreaterThan(300);
  expect(String(await studio.download("Save as TikZ"))).toMatch(/text=net-bad.*\{stuck here\}/);
});

test("what the first release stored in the browser still opens", async ({ newTab }) => {
  const stored = (path) => readFileSync(new URL(`../../../core/${path}`, import.meta.url), "utf8");
  const studio = await newTab();
  await studio.page.goto(new URL("netloom.schema.json", studio.address).href);
  const texts = [stored("formats/tests/stored/version-1.netloom"), stored("repository/tests/stored-repository.netloom")];
  await studio.page.evaluate(async ([text, repository]) => {
    Object.assign(localStorage, { "netloom-repository": repository, "netloom-course": "firing ", "netloom-theme": "dark" });
    const request = indexedDB.open("netloom", 1);
    request.onupgradeneeded = () => {
      request.result.createObjectStore("entries").put(`{"saved":1,"key":"k","revision":3,"name":"Old","tasks":2,"edited":true}`, "k");
      request.result.createObjectStore("texts").put(text, "k");
    };
    await new Promise((opened) => (request.onsuccess = opened));
  }, texts);
  await studio.visit();
  expect({ ...(await studio.document()), netloom: 1 }).toEqual(JSON.parse(texts[0]));
  await expect(studio.page.getByRole("region", { name: "Repository" })).toContainText("Double");
  await studio.button("Learn").click();
  await expect(studio.dialog.getByRole("button", { name: "passed" })).toHaveText(/The firing rule/);
  await expect(studio.page.locator("html")).toHaveAttribute("data-theme", "dark");
});
