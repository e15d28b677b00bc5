import { cpSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import puppeteer from "puppeteer-core";
import sirv from "sirv";
import { onPath } from "../chromium.js";
import { serve } from "../serve.js";
import { expect, test } from "./studio.js";

const DIST = new URL("../../../dist/", import.meta.url);
const kept = (page) => page.evaluate(async () => (await Promise.all((await caches.keys()).map((cacheName) => caches.match("./", { cacheName })))).filter(Boolean).length);

test.describe(() => {
  test.use({ serviceWorkers: "allow" });

  test("after one visit it works with the server gone, and an update leaves an open tab whole", async ({ newTab, strangers }) => {
    const folder = mkdtempSync(join(tmpdir(), "netloom-site-"));
    cpSync(fileURLToPath(DIST), folder, { recursive: true });
    const site = await serve({ "/own/": folder });
    const address = new URL("/own/", site.address).href;
    strangers.push(new URL(address).host);
    const old = await (await newTab()).visit(address);
    await expect.poll(() => kept(old.page)).toBe(1);
    await old.rename("Written before the update");
    const session = await old.page.context().newCDPSession(old.page);
    expect((await session.send("Page.getAppManifest")).errors).toEqual([]);

    const build = readdirSync(folder).find((name) => name.startsWith("build-"));
    renameSync(join(folder, build), join(folder, "build-2"));
    for (const name of ["index.html", "offline.js"]) writeFileSync(join(folder, name), readFileSync(join(folder, name), "utf8").replaceAll(build, "build-2"));
    const updated = await (await newTab()).visit(address);
    await expect.poll(() => kept(updated.page)).toBe(2);
    site.close();
    rmSync(folder, { recursive: true });

    await updated.page.reload();
    await expect(updated.verdict).toHaveText("Sound");
    await expect(updated.name).toHaveValue("Written before the update");
    expect(await updated.page.evaluate(() => globalThis.netloomWorker)).toContain("build-2");
    // Running agents starts new workers, from the old tab's own build.
    await runsAgents(old);
  });

  for (const [habit, from, to] of [["redirects the folder to its page", "/", "/index.html"], ["redirects the page to its folder", "/index.html", "/"], ["does not answer for a folder", "/"]]) {
    test(`it works offline from a host that ${habit}`, async ({ newTab, strangers }) => {
      const send = sirv(fileURLToPath(DIST), { dev: true });
      const host = createServer((request, response) => (request.url === from ? response.writeHead(to ? 302 : 403, to && { location: to }).end() : send(request, response)));
      await new Promise((listening) => host.listen(0, "127.0.0.1", listening));
      strangers.push(`127.0.0.1:${host.address().port}`);
      const studio = await (await newTab()).visit(`http://${strangers[0]}${to ?? "/index.html"}`);
      await expect.poll(() => kept(studio.page)).toBe(1);
      host.close().closeAllConnections();
      await studio.page.reload();
      await expect(studio.verdict).toHaveText("Sound");
    });
  }
});

async function runsAgents(studio) {
  await studio.example("Align homologous sequences");
  await studio.mode("Agents");
  await studio.button("Run").click();
  await studio.panel.getByLabel("Cases").press("Enter");
  await expect(studio.page.getByRole("main")).toContainText(/(\d+) of \1 cases? completed/, { timeout: 60_000 });
}

test("the single file works from a disk, with no network", async ({ newTab, context, strangers }) => {
  strangers.push("file:", "blob:", "data:");
  await context.setOffline(true);
  const studio = await (await newTab()).visit(new URL("netloom.html", DIST).href);
  await expect(studio.verdict).toHaveText("Sound");
  await studio.rename("On a stick");
  await studio.page.reload();
  await expect(studio.name).toHaveValue("On a stick");
  await runsAgents(studio);
});

test("the main path works in Firefox, from a server and from the single file", async ({ studio }) => {
  test.slow();
  await studio.lesson("The firing rule");
  const fragment = new URL(await studio.link()).hash;
  const firefox = await puppeteer.launch({ browser: "firefox", executablePath: process.env.FIREFOX ?? onPath("firefox-esr", "firefox") });
  try {
    for (const address of [studio.address, new URL("netloom.html", DIST).href]) {
      const page = await firefox.newPage();
      await page.setViewport({ width: 1400, height: 860 });
      const press = (text, within = "") => page.locator(`::-p-xpath(${within}//button[contains(normalize-space(), "${text}")])`).setTimeout(90_000).click();
      const sees = (text) => expect.poll(() => page.evaluate(() => document.body.innerText), { timeout: 60_000 }).toMatch(text);
      await page.goto(address + fragment);
      await press("Go to Play");
      for (const task of ["Boil", "Brew tea", "Brew coffee"]) await press(task, `//*[contains(@class, "enabled")]`);
      await press("Answer with the run so far");
      await sees(/Passed/);
      await sees(/· saved/);
      await page.reload();
      await press("All lessons");
      await press("Soundness", "//dialog");
      await sees(/Decide chooses one branch/);
    }
  } finally {
    await firefox.close();
  }
});
