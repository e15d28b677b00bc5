import { expect, test } from "./studio.js";

const shelf = (studio) => studio.page.getByRole("region", { name: "Repository" });
const card = (studio, name) => shelf(studio).locator(`[data-drag="${name}"]`);
const activities = async (studio) => (await studio.document()).activities?.map(({ name }) => name) ?? [];

async function edit(studio, name, fields) {
  await card(studio, name).getByRole("button", { expanded: false }).click();
  await card(studio, name).getByRole("button", { name: "Edit" }).click();
  await studio.saveActivity(fields);
}

test("an activity dragged onto an arc is spliced in with all it needs, as one step of undo", async ({ studio }) => {
  await shelf(studio).getByRole("searchbox").fill("protein bank");
  await expect(shelf(studio).locator(".activity")).toHaveCount(1);
  await shelf(studio).getByRole("button", { name: "search_PDB_homologous" }).click();
  await expect(shelf(studio).getByRole("img", { name: "Its workflow" })).toBeVisible();
  const [before, [x, y], [toX]] = [await studio.document(), await studio.at("p6"), await studio.at("Assess")];
  await studio.drag(await studio.middle(shelf(studio).getByText("complex")), [(x + toX) / 2 - 3, y]);
  await expect.poll(() => activities(studio)).toEqual(["search_PDB_homologous", "make_words", "scan_PDB", "keep_best"]);
  await expect(studio.verdict).toHaveText("Sound");
  await expect(studio.panel).toContainText("make_words needs sequence, which no task provides and the case's input lacks.");
  await studio.button("Undo").click();
  expect(await studio.document()).toEqual(before);
});

test("typing a name while appending suggests activities, and Add works without a drag", async ({ studio }) => {
  await studio.blank();
  await expect(card(studio, "Pay")).toBeVisible();
  await studio.button("Add the first task").click();
  await studio.page.keyboard.type("cont");
  await expect(studio.page.getByRole("listbox", { name: "Activities" }).getByRole("option")).toHaveText(["Contact client", "Contact department"]);
  await studio.keys("ArrowDown", "ArrowDown", "Enter");
  await expect(studio.panel.getByLabel("Duration")).toHaveValue("25–30");
  await card(studio, "Pay").getByRole("button").click();
  await card(studio, "Pay").getByRole("button", { name: "Add" }).click();
  await expect(studio.label("Finances")).toBeVisible();
  expect(await activities(studio)).toEqual(["Contact department", "Pay"]);
});

test("code shows its errors at their line, can be tried, and is kept in the browser and in a link", async ({ studio, newTab, browser }) => {
  await shelf(studio).getByRole("button", { name: "New" }).click();
  await studio.dialog.getByLabel("Code").fill("let a = 1;\nlet = 2;");
  await expect(studio.dialog.locator(".line.wrong")).toHaveText("let = 2;");
  await expect(studio.dialog.locator(".keyword")).toHaveCount(2);
  await studio.dialog.getByLabel("Code").fill("#{ double: 2 * input.n }");
  for (const [label, text] of [["Inputs", "n"], ["Outputs", "double"], ["Input to try", '{"n": 21}']]) await studio.dialog.getByLabel(label).first().fill(text);
  await studio.button("Try it").click();
  await expect(studio.dialog.locator(".values")).toHaveText("double42");
  await studio.saveActivity({ Name: "<b>Double</b>" });
  await studio.visit();
  await expect(card(studio, "<b>Double</b>")).toContainText("<b>Double</b>");
  await studio.button("Share or save").click();
  const other = await (await newTab(await browser.newContext())).visit(await studio.dialog.getByLabel("Link").inputValue());
  await other.button("Add the new ones").click();
  await expect(card(other, "<b>Double</b>")).toBeVisible();
  await expect(other.name).toHaveValue("Handle Complaint");
});

test("where the repository differs from the document, the user sees how and chooses", async ({ studio }) => {
  await edit(studio, "Pay", { Duration: "1-2" });
  await studio.example("A complaint with data");
  await card(studio, "Pay").getByRole("button", { name: "Differs from the repository" }).click();
  await expect(studio.dialog.getByRole("row").last()).toHaveText("Duration5–151–2");
  await studio.button("Use the repository's in this document").click();
  await expect(card(studio, "Pay")).not.toContainText("Differs");
  expect((await studio.document()).workflows[0].tasks[5].duration).toEqual([1, 2]);
});

test("a selection becomes a complex activity that asks for what it reads", async ({ studio }) => {
  await studio.example("A complaint with data");
  await studio.page.keyboard.down("Shift");
  await studio.click("Record", "Contact client", "Contact department", "Collect");
  await studio.page.keyboard.up("Shift");
  await studio.button("Save as a complex activity").click();
  await expect(studio.dialog.getByLabel("Inputs")).toHaveValue("amount, client");
  await studio.saveActivity({ Name: "Investigate" });
  await expect(studio.label("Investigate")).toBeVisible();
  await expect(studio.panel.getByRole("heading", { name: "Data to look at" })).toBeHidden();
  await studio.blank();
  await expect(card(studio, "Investigate")).toContainText("complex");
});

test("the editor points out parallel writes of one field, and a guard that cannot be read", async ({ studio }) => {
  await studio.example("A complaint with data");
  await studio.click("Contact client");
  await studio.panel.getByLabel("statement").fill("offer");
  await studio.keys("Enter");
  await expect(studio.panel).toContainText("Contact client and Contact department can run in parallel, and both write offer.");
  await studio.click("Assess");
  await studio.keys("e", "e");
  await studio.panel.getByLabel("Guard").fill("offer = 1");
  await studio.keys("Enter");
  await expect(studio.panel.getByRole("alert")).toContainText("To compare, write ==.");
});

test("the player shows data, asks a person, follows the guard, and keeps cases apart", async ({ studio }) => {
  await studio.example("A complaint with data");
  await studio.mode("Play");
  await studio.click("Record", "Contact client");
  await studio.panel.getByLabel("Input of a case").fill('{"client": "Bo", "amount": 900}');
  await studio.button("Add a case").click();
  await studio.click("Record", "Contact department", "Collect");
  await expect(studio.page.getByRole("alert")).toContainText("Collect needs a token");
  await studio.keys("Escape");
  await studio.click("Contact client", "Collect", "Assess");
  await expect(studio.page.getByRole("group", { name: "This task" })).toContainText("Bo asks for 900. The department offers 200.");
  await studio.page.getByRole("textbox", { name: "justified" }).fill("true");
  await studio.keys("Enter");
  await expect(studio.panel.locator(".enabled button")).toHaveText(["Pay"]);
  await expect(studio.panel.getByRole("group", { name: "Cases" }).getByRole("button")).toHaveCount(2);
});
