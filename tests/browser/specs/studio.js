// The page as a test sees it. Every test also fails on a crash, or on a request to another origin.
import { readFile } from "node:fs/promises";
import { test as base, expect } from "@playwright/test";
import { pnml, sketch } from "../nets.js";
import { serve } from "../serve.js";

export { expect };

class Studio {
  constructor(page, address) {
    Object.assign(this, { page, address, verdict: page.getByRole("status"), panel: page.getByRole("region", { name: "Details" }) });
    Object.assign(this, { canvas: page.getByRole("application"), dialog: page.getByRole("dialog"), name: page.getByLabel("Document name") });
  }

  async visit(address = this.address) {
    await this.page.goto(address);
    await expect(this.verdict).toHaveText(/^(Sound|Not|Undecided|Verdict off)/);
    return this;
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: true }).first();
  }

  /** A box of the agents' diagram that opens on a click. */
  getComponent(name) {
    return this.page.locator('[aria-description="Look inside"]').filter({ has: this.page.getByText(name, { exact: true }) }).first();
  }

  label(text) {
    return this.canvas.locator("g.label", { has: this.page.getByText(text, { exact: true }) });
  }

  /** The middle of a node, by its id or its name. */
  async at(name) {
    const byId = this.canvas.locator(`g.place[data-id="${name}"], g.task[data-id="${name}"]`);
    const id = await byId.or(this.label(name)).first().getAttribute("data-id");
    return this.middle(this.canvas.locator(`g.place[data-id="${id}"], g.task[data-id="${id}"]`).locator("*").first());
  }

  async middle(locator) {
    const box = await locator.evaluate((element) => element.getBoundingClientRect().toJSON());
    return [box.x + box.width / 2, box.y + box.height / 2];
  }

  async click(...names) {
    for (const name of names) await this.page.mouse.click(...(await this.at(name)));
  }

  async drag(from, to) {
    await this.page.mouse.move(...from);
    await this.page.mouse.down();
    await this.page.mouse.move(...to, { steps: 6 });
    await this.page.mouse.up();
  }

  /** Moves fingers from each start to each end. */
  async swipe(starts, ends) {
    const session = await this.page.context().newCDPSession(this.page);
    const at = (share) => starts.map(([x, y], id) => ({ id, x: x + (ends[id][0] - x) * share, y: y + (ends[id][1] - y) * share }));
    await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: at(0) });
    for (const share of [0.25, 0.5, 0.75, 1]) await session.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: at(share) });
    await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  }

  async keys(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  async mode(name) {
    await this.page.getByRole("tab", { name }).click();
  }

  async menu(item) {
    await this.page.getByRole("banner").getByRole("button", { name: "File" }).click();
    await this.dialog.getByRole("button", { name: item }).click();
  }

  async example(name) {
    await this.menu(name);
    await expect(this.name).toHaveValue(name);
  }

  async lesson(name) {
    await this.menu("Course");
    await this.dialog.getByRole("button", { name }).click();
    await expect(this.name).toHaveValue(name);
  }

  async blank() {
    await this.menu("New workflow");
    await expect(this.name).toHaveValue("Untitled");
  }

  async pick(name, content) {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), this.menu("Open a file")]);
    await chooser.setFiles({ name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });
  }

  async openRows(name, rows) {
    await this.pick("net.pnml", pnml(sketch(rows), name));
    await expect(this.name).toHaveValue(name);
  }

  /** The file that a button gives. */
  async saveBy(name) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.button(name).click()]);
    return readFile(await download.path());
  }

  async download(item) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.menu(item)]);
    return readFile(await download.path());
  }

  async document() {
    return JSON.parse(await this.download("Save as .netloom"));
  }

  async rename(name) {
    await this.name.fill(name);
    await this.name.press("Enter");
    await this.saved();
  }

  async saved() {
    await expect(this.page.getByText("· saved")).toBeVisible();
  }

  /** Fills in the activity editor's fields, by their labels, and saves. */
  async saveActivity(fields) {
    for (const [label, text] of Object.entries(fields)) await this.dialog.getByLabel(label, { exact: true }).fill(text);
    await this.dialog.getByRole("button", { name: "Save" }).click();
    await expect(this.dialog).toBeHidden();
  }

  async link() {
    await this.button("Share").click();
    await expect(this.page.getByLabel("Link", { exact: true })).toHaveValue(/#v/);
    const link = await this.page.getByLabel("Link", { exact: true }).inputValue();
    await this.keys("Escape");
    await expect(this.dialog).toBeHidden();
    return link;
  }
}

export const test = base.extend({
  site: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const site = await serve();
      await use(site);
      site.close();
    },
    { scope: "worker" },
  ],
  /** Other hosts that a test lets the page ask. */
  // eslint-disable-next-line no-empty-pattern -- As above.
  strangers: ({}, use) => use([]),
  newTab: async ({ site, context, strangers }, use) => {
    const faults = [];
    await use(async (within = context) => {
      const page = await within.newPage();
      page.on("pageerror", (error) => faults.push(error.stack || error.message));
      page.on("request", (request) => [new URL(site.address).host, ...strangers].some((host) => request.url().includes(host)) || faults.push(request.url()));
      return new Studio(page, site.address);
    });
    expect(faults).toEqual([]);
  },
  studio: async ({ newTab }, use) => use(await (await newTab()).visit()),
});
