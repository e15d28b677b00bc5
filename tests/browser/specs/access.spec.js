import AxeBuilder from "@axe-core/playwright";
import { expect, test } from "./studio.js";

for (const colorScheme of ["light", "dark"]) {
  test(`axe finds no serious fault in ${colorScheme}`, async ({ studio }) => {
    test.slow();
    await studio.page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    const scenes = {
      model: () => studio.click("Assess"),
      unsound: () => studio.example("A complaint that gets stuck"),
      branches: () => studio.mode("Play").then(() => studio.click("Record")),
      witness: () => studio.verdict.click().then(() => expect(studio.canvas.getByText("stuck here")).toBeVisible()),
      table: () => studio.mode("Analyse").then(() => expect(studio.page.getByRole("table")).toBeVisible()),
      graph: () => studio.page.getByLabel("Topic").selectOption("Reachability graph").then(() => expect(studio.button("p1")).toBeVisible()),
      palette: () => studio.canvas.focus().then(() => studio.keys("Control+k")),
      shortcuts: () => studio.keys("Escape", "?"),
      share: () => studio.keys("Escape").then(() => studio.button("Share").click()).then(() => studio.button("QR code").click()),
      course: () => studio.keys("Escape").then(() => studio.button("Learn").click()),
      gallery: () => studio.button("Open the gallery").click().then(() => expect(studio.dialog).toContainText("Classic mistakes")),
      lesson: () => studio.keys("Escape").then(() => studio.lesson("Every state")),
      author: () => studio.example("Handle Complaint").then(() => studio.menu("Make an exercise")).then(() => studio.page.getByLabel("Add a goal").selectOption("sound")),
      marking: () => studio.button("Mark").click().then(() => studio.page.getByLabel("Links", { exact: true }).fill("#v1")).then(() => studio.button("Mark these").click()),
      recent: () => studio.keys("Escape").then(() => studio.menu("Recent documents")),
      roles: () => studio.keys("Escape").then(() => studio.example("A complaint with data")).then(() => studio.mode("Agents")).then(() => studio.button("Roles").click()),
      components: () => studio.button("Components").click().then(() => studio.getComponent("System").click()),
      code: () => studio.button("Code").click().then(() => studio.button("Employee").click()),
      worklist: () => studio.button("Run").click().then(() => studio.panel.getByLabel("Cases").press("Enter")).then(() => expect(studio.button("Done")).toBeVisible()),
      chart: () => studio.mode("Schedule").then(() => expect(studio.page.getByLabel("Time cursor")).toBeVisible()),
      inputs: () => studio.button("Inputs").click().then(() => studio.button("Add a case").click()),
      views: () => studio.button("Views").click().then(() => studio.page.getByRole("button", { name: /^Pay/ }).click()),
      objects: () => studio.button("Objects").click().then(() => studio.button("Classes").click()),
      live: () => studio.button("Live").click().then(() => studio.button("Start the clock").click()).then(() => studio.button("A case arrives").click()),
      simulation: () => studio.mode("Simulate").then(() => expect(studio.page.getByRole("table")).toBeVisible()),
      activity: () => studio.mode("Model").then(() => studio.click("Pay")).then(() => studio.button("Edit the activity").click()).then(() => studio.button("Try it").click()),
    };
    for (const [name, reach] of Object.entries(scenes)) {
      await reach();
      const { violations } = await new AxeBuilder({ page: studio.page }).analyze();
      const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
      expect(serious.flatMap(({ id, nodes }) => nodes.map((node) => `${name}: ${id}: ${node.html}`))).toEqual([]);
    }
  });
}

test("a screen reader can walk the net, and draw an arc in it", async ({ studio }) => {
  const spoken = studio.page.locator("#spoken");
  await studio.canvas.focus();
  await studio.keys("ArrowRight");
  await expect(spoken).toHaveText("The place before Record, place, 1 token. Before Record.");
  await studio.keys("ArrowRight");
  await expect(spoken).toContainText("Record, task, AND-split, done by Secretary.");
  await studio.keys("e");
  await expect(spoken).toHaveText("Arc from the place before Record to Record, weight 1.");
  await studio.keys("ArrowLeft", "i", "ArrowRight", "ArrowRight", "ArrowRight", "Enter");
  await expect(spoken).toHaveText("Inhibitor arc from the place before Record to Contact client, weight 1.");
});

test("a case can be played by keyboard", async ({ studio }) => {
  await studio.example("A complaint that gets stuck");
  await studio.canvas.focus();
  await studio.keys("2", "ArrowDown", "ArrowDown", "Enter");
  await expect(studio.page.getByRole("group", { name: "This task" }).getByRole("button").first()).toBeFocused();
  await studio.keys("Tab", "Enter");
  await expect(studio.panel.locator(".enabled button")).toHaveText(["Contact department"]);
});
