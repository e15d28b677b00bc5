import { createServer } from "node:http";
import { expect, test } from "./studio.js";

const standing = (studio) => studio.panel.locator(".standing");
const pane = (studio, name) => studio.page.getByRole("region", { name, exact: true });

async function run(studio, cases, input) {
  await studio.mode("Agents");
  await studio.panel.getByRole("group").getByRole("button", { name: "Run" }).click();
  if (input) await studio.panel.getByLabel("Input of a case").fill(input);
  await studio.panel.getByLabel("Cases").fill(String(cases));
  await studio.keys("Enter");
}

/** A document of one task with this code. */
async function openCode(studio, code) {
  const workflow = { id: "main", places: [{ id: "i" }, { id: "o" }], tasks: [{ id: "A", activity: "A" }], arcs: [{ from: "i", to: "A" }, { from: "A", to: "o" }] };
  await studio.pick("one.netloom", JSON.stringify({ netloom: 2, name: "One", workflows: [workflow], activities: [{ name: "A", inputs: ["n"], outputs: ["got"], roles: ["R"], code }] }));
  await expect(studio.name).toHaveValue("One");
}



test("the paper's example goes from five work items to three roles to three components", async ({ studio }) => {
  await studio.example("Align homologous sequences");
  await expect(studio.canvas.locator("g.task")).toHaveCount(5);
  await studio.mode("Agents");
  await expect(studio.panel).toContainText("10 tasks go to 3 roles, with 4 hand-overs.");
  await expect(pane(studio, "Role-based workflow")).toContainText("scan_genbank");
  await studio.panel.getByLabel("Role of keep_best").first().selectOption("C");
  await expect(studio.panel).toContainText("5 hand-overs");
  await studio.button("Components").click();
  await expect(studio.panel).toContainText("exhaustive");
  await expect(pane(studio, "Components").locator('[aria-description="Look inside"]')).toHaveCount(3);
  await studio.button("To the next task").click();
  await expect(studio.canvas.locator('g.halo[data-id="t1"]')).toHaveCount(1);
  await studio.getComponent("A").click();
  await studio.getComponent("Scheduler").click();
  await expect(pane(studio, "Components")).toContainText("tB 2,2");
  await studio.panel.getByLabel("Cases in flight").selectOption("1");
  await studio.page.getByLabel("Speed").fill("4");
  await studio.button("Auto").click();
  await expect(standing(studio)).toContainText("All have stopped", { timeout: 20_000 });
  await expect(pane(studio, "Sequence diagram")).toContainText("A:B << <make_words, 1, case 1>");
  await expect(pane(studio, "Sequence diagram")).toContainText("A:All << <null, null, null>");
});

test("an unsound workflow is refused with its diagnosis", async ({ studio }) => {
  await studio.example("A complaint that gets stuck");
  await studio.mode("Agents");
  await expect(studio.panel).toContainText("Record chooses one branch, but Collect waits for both.");
  await expect(standing(studio)).toContainText("No agents");
});

test("agents move to their data, each site in a worker, and the alignment is shown", async ({ studio }) => {
  await studio.example("Align homologous sequences");
  await run(studio, 3);
  await expect(standing(studio)).toContainText("3 of 3 cases completed", { timeout: 20_000 });
  await expect(pane(studio, "Sites")).toContainText(/B from home to genbank.*bytes saved/);
  await expect(pane(studio, "Cases").locator("pre")).toContainText(/^query {2}[ACGT-]{56,}\sGB/);
  expect(String(await studio.saveBy("Save the log as XES")).match(/<event>/g)).toHaveLength(30);
  await studio.button("Code").click();
  await expect(pane(studio, "agent-a.rhai")).toContainText("fn agent()");
  expect(String(await studio.saveBy("Download the bundle"))).toContain("agent-c.rhai");
});

test("a person does a task from the role's worklist", async ({ studio }) => {
  await studio.example("A complaint with data");
  await run(studio, 2);
  await expect(studio.panel).toContainText("Worklist of Assessor");
  for (const [number, answer] of [[2, "false"], [1, "true"]]) {
    await studio.page.getByRole("form", { name: `Assess, case ${number}` }).getByLabel("justified").fill(answer);
    await studio.keys("Enter");
  }
  await expect(standing(studio)).toContainText("2 of 2 cases completed");
  await pane(studio, "Cases").getByRole("button", { name: "2" }).click();
  await expect(pane(studio, "Cases")).toContainText("Sent Ada a letter.");
});

test("a script that fails takes only its own case with it, and Stop ends one that never does", async ({ studio }) => {
  await openCode(studio, "while input.n < 0 { let s = \"\"; s.pad(2000000, 'x'); }\n#{ got: 6 / input.n }");
  await run(studio, 3, '[{"n": 1}, {"n": 0}, {"n": 2}]');
  await expect(studio.panel).toContainText("A, line 2: Division by zero");
  await expect(standing(studio)).toContainText("2 of 3 cases completed");
  await studio.button("Give it up").click();
  await expect(standing(studio)).toContainText("Finished");
  await run(studio, 1, '{"n": -1}');
  await expect(standing(studio)).toContainText("Running");
  await studio.button("Stop").click();
  await expect(standing(studio)).toContainText("You stopped it.");
});

test("a request is made only after the user allows its host, and once", async ({ studio, strangers }) => {
  const asked = [];
  const mock = createServer((request, response) => response.setHeader("Access-Control-Allow-Origin", "*").end(`answer ${asked.push(request.url)}`));
  await new Promise((ready) => mock.listen(0, "127.0.0.1", ready));
  const host = `127.0.0.1:${mock.address().port}`;
  strangers.push(host);
  await openCode(studio, `#{ got: http_get("http://${host}/a") + ", " + http_post("http://${host}/b", "text") }`);
  for (const round of [1, 2]) {
    await run(studio, 1, '{"n": 1}');
    await expect(studio.button(`Allow ${host} for this run`)).toBeVisible();
    expect(asked).toHaveLength(2 * round - 2);
    await studio.button(`Allow ${host} for this run`).click();
    await expect(pane(studio, "Cases")).toContainText(`answer ${2 * round - 1}, answer ${2 * round}`);
  }
  mock.close();
});

test("a list as the input runs a case for each item", async ({ studio }) => {
  await openCode(studio, "#{ got: input.n }");
  await run(studio, "", '[{"n": 1}, {"n": 2}, {"n": 114.99999999999999}]');
  await pane(studio, "Cases").getByRole("button", { name: "3" }).click();
  await expect(pane(studio, "Cases")).toContainText("114.99999999999999");
});

test("a script that hoards memory fails its case", async ({ studio }) => {
  await openCode(studio, 'let text = "x"; for i in 0..21 { text += text; } let all = []; loop { let own = text + all.len(); all.push(|| own); }');
  await run(studio, 1, '{"n": 1}');
  await expect(studio.panel).toContainText("more than 256 MB of memory");
});
