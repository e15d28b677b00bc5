import { expect, test } from "./studio.js";

const exercise = (studio) => studio.page.getByRole("region", { name: "Exercise" });

async function type(studio, label, text) {
  await studio.page.getByLabel(label, { exact: true }).fill(text);
  await studio.page.getByLabel(label, { exact: true }).blur();
  await studio.saved();
}

test("an exercise is written, failed, replayed, passed, handed in and marked", async ({ studio, newTab, browser }) => {
  await studio.pick("Claims.txt", "Record: start -> a b\nAssess: a -> c\nPay: b -> d\nFile: c d -> end");
  await expect(studio.name).toHaveValue("Claims");
  await studio.menu("Make an exercise");
  await type(studio, "Text of the exercise", "Nobody is paid unassessed.");
  await studio.page.getByLabel("Add a goal").selectOption("forbid");
  await type(studio, "Forbid these runs", "pay before ASSESS");
  await studio.page.getByLabel("Add a goal").selectOption("sound");
  await expect(exercise(studio).getByText("met", { exact: true })).toBeVisible();
  await studio.click("Record");
  await studio.button("Lock the selection").click();
  await expect(studio.button("Unlock it")).toBeVisible();
  await studio.keys("Escape", "Escape");
  await studio.page.getByLabel("The live verdict").click();
  await expect(studio.page.getByLabel("The live verdict")).not.toBeChecked();
  await studio.button("Hand out").click();
  expect(String(await studio.saveBy("Save as .netloom"))).not.toContain("before ASSESS");
  await studio.button("For practice").click();
  await expect(studio.dialog).toContainText("holds the answer");
  const link = await studio.page.getByLabel("Link", { exact: true }).inputValue();
  await studio.keys("Escape");

  const student = await (await newTab(await browser.newContext({ serviceWorkers: "block" }))).visit(link);
  await expect(student.verdict).toHaveText("Verdict off");
  await expect(exercise(student)).toContainText("Your net can pay before ASSESS.");
  await student.button("Replay this run").click();
  await expect(student.page.getByRole("group", { name: "Player" })).toContainText("Run that misses the goal · 2 of 2");
  await student.mode("Model");
  await student.click("Record");
  await student.keys("Delete");
  await expect(student.page.getByText("The exercise has locked that part")).toBeVisible();
  const early = await student.link();
  await student.click("Assess");
  await student.keys("a");
  await student.click("Pay");
  await expect(exercise(student)).toContainText("Passed");
  await student.keys("Escape", "Escape");
  await type(student, "Your name", "Ada");
  await student.button("Hand in").click();
  const file = await student.saveBy("Save as .netloom");

  await studio.button("Mark").click();
  const files = [["ada.netloom", file], ["broken.pnml", "<pnml>"], ["links.txt", `Bo, ${early}`]];
  await studio.page.locator("input[multiple]").setInputFiles(files.map(([name, text]) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) })));
  await expect(studio.dialog.locator(".marks .tag")).toHaveText(["passed", "unreadable", "failed"]);
  await studio.dialog.getByRole("button", { name: "links.txt" }).click();
  await expect(studio.page.getByRole("img", { name: "The net that was handed in" })).toBeVisible();
  expect(String(await studio.saveBy("Save as CSV"))).toMatch(/ada.netloom,Ada,passed,2,[^]*,Bo,failed,1,.*,Record → Pay,/);
});

test("the course remembers what is passed, and checks a graph at each step", async ({ studio }) => {
  await studio.lesson("Tokens without end");
  const add = async (transition, marking) => {
    await studio.page.getByLabel("Fire", { exact: true }).selectOption({ label: transition });
    await studio.page.getByLabel("To get").fill(marking);
    await studio.button("Add the edge").click();
  };
  await add("Make", "ready + stock");
  await expect(exercise(studio).getByRole("alert")).toContainText("stock needs ω");
  await add("Make", "ready + w stock");
  await studio.page.getByLabel("From", { exact: true }).selectOption({ label: "ready + ω·stock" });
  await add("Make", "ready + w stock");
  await expect(studio.page.getByLabel("To get")).toHaveValue("");
  await add("Sell", "Ready, ω stock");
  await expect(exercise(studio)).toContainText("Passed");
  await studio.mode("Analyse");
  await expect(studio.panel).toContainText("switched the analyses off");
  await studio.saved();
  await studio.page.reload();
  await studio.button("All lessons").click();
  await expect(studio.dialog.getByRole("button", { name: "passed" })).toHaveText(/Tokens without end/);
  await studio.keys("Escape");
  await studio.lesson("Soundness");
  await studio.lesson("Tokens without end");
  await expect(exercise(studio)).toContainText("Passed");
  await studio.button("Start again").click();
  await expect(exercise(studio)).not.toContainText("Passed");
  await studio.menu("Gallery");
  await studio.dialog.getByRole("button", { name: "A loop that leaks" }).click();
  await expect(studio.verdict).toHaveText("Not sound");
});

test("a phone opens a link, plays it and answers", async ({ studio, newTab, browser }) => {
  await studio.lesson("The firing rule");
  const phone = await newTab(await browser.newContext({ viewport: { width: 390, height: 780 }, hasTouch: true, isMobile: true, serviceWorkers: "block" }));
  await phone.visit(await studio.link());
  await phone.button("Go to Play").tap();
  for (const [step, task] of ["Boil", "Brew tea", "Brew coffee"].entries()) {
    await expect(phone.panel.locator(".steps li")).toHaveCount(step + 1);
    await phone.page.touchscreen.tap(...(await phone.at(task)));
  }
  await phone.button("Answer with the run so far").tap();
  await expect(exercise(phone)).toContainText("Passed");
});

test("a run is saved, presented with a clicker, filmed, linked and embedded", async ({ studio, newTab, browser, context }) => {
  await studio.mode("Play");
  for (const task of ["Record", "Contact department"]) await studio.panel.locator(".enabled").getByRole("button", { name: task }).click();
  await studio.page.getByLabel("Name", { exact: true }).fill("Department first");
  await studio.button("Save this run").click();
  await expect(studio.panel.getByRole("button", { name: "Department first 2 steps" })).toBeVisible();

  const viewer = await context.newPage();
  await viewer.setContent(String(await studio.saveBy("Save as animated SVG")));
  const shownAt = (seconds) =>
    viewer.evaluate((time) => {
      const svg = document.querySelector("svg");
      svg.pauseAnimations();
      svg.setCurrentTime(time);
      return [...svg.querySelectorAll(":scope > g")].flatMap((frame, index) => (getComputedStyle(frame).visibility === "visible" ? [index] : []));
    }, seconds);
  expect([await shownAt(0.3), await shownAt(1), await shownAt(5)]).toEqual([[0], [1], [4]]);

  await studio.button("Share").click();
  await studio.page.getByLabel("Open in Play, with the run so far").click();
  await expect(studio.page.getByLabel("Link", { exact: true })).toHaveValue(/&run=/);
  await studio.button("QR code").click();
  await expect(studio.page.getByRole("img", { name: "QR code" })).toBeVisible();
  const link = await studio.page.getByLabel("Link", { exact: true }).inputValue();
  await studio.keys("Escape");
  const other = await (await newTab(await browser.newContext({ serviceWorkers: "block" }))).visit(link);
  await expect(other.panel.locator(".enabled button")).toHaveText(["Contact client"]);

  const course = await (await browser.newContext({ serviceWorkers: "block" })).newPage();
  await course.goto(new URL("netloom.schema.json", studio.address).href);
  await course.evaluate((src) => document.body.replaceChildren(Object.assign(document.createElement("iframe"), { src, width: 900, height: 420 })), `${link}&view=embed`);
  const embedded = course.frameLocator("iframe");
  for (const step of ["Record", "Contact department"]) {
    await embedded.getByRole("button", { name: "Forward" }).click();
    await expect(embedded.getByRole("group", { name: "Player" })).toContainText(step);
  }
  await expect(embedded.getByRole("banner")).toBeHidden();
  expect(await course.evaluate(() => indexedDB.databases())).toEqual([]);

  await studio.menu("Present");
  await expect(studio.page.getByRole("banner")).toBeHidden();
  await studio.page.getByLabel("Saved runs").selectOption({ label: "Department first" });
  await studio.keys("PageDown", "PageDown", "PageDown", "PageUp");
  await expect(studio.page.locator(".said").first()).toHaveText("Contact department");
  await studio.keys("Escape");
  await expect(studio.page.getByRole("banner")).toBeVisible();
});

test("a link for a test carries no run", async ({ studio }) => {
  await studio.pick("Claims.txt", "Record: start -> a\nFile: a -> end");
  await expect(studio.name).toHaveValue("Claims");
  await studio.menu("Make an exercise");
  await studio.mode("Play");
  await expect(studio.panel.getByRole("button", { name: "Record" })).toBeVisible();
  await studio.click("Record");
  await expect(studio.panel.getByRole("button", { name: "File" })).toBeVisible();
  await studio.button("Share").click();
  await studio.button("Your own copy").click();
  await studio.dialog.getByLabel("Open in Play, with the run so far").click();
  const link = studio.page.getByLabel("Link", { exact: true });
  await expect(link).toHaveValue(/&mode=play&run=0$/);
  await studio.button("For a test").click();
  await expect(link).toHaveValue(/&mode=play$/);
});
