import { marked } from "marked";
import { expect, test } from "vitest";
import { Hub } from "./support/github.js";
import { TOKEN } from "./support/github-api.js";
import { COLLAPSE } from "./support/github-game.js";

/** Runs the default mode, with the real rulegate installed at the top of the workspace. */
function gate(hub: Hub, step = {}) {
  hub.workspace.install("rulegate");
  return hub.run(step);
}

test("one step measures a shallow CRLF checkout, shows the trace, and passes once approved", async () => {
  const hub = (await Hub.start({ race: {} }, ["game"])).record(COLLAPSE, "game").push();
  hub.checkOut("refs/pull/1/merge", "-c", "core.autocrlf=true").workspace.git("config", "core.autocrlf", "true");
  expect(hub.workspace.read("game/baselines/race.json")).toContain("\r\n");
  const inputs = { "working-directory": "game" };
  const { code, outputs } = await gate(hub, { inputs });
  expect([code, outputs.verdict]).toEqual([1, "collapse"]);
  expect(hub.api.posted[0]).toMatch(
    /failed: collapse.*outcome ongoing → won.*after 2 steps: `npx rulegate replay race jump jump`.*states: 11 → 5/s,
  );
  hub.api.review("writer", "APPROVED", `/rulegate approve ${outputs["approval-code"]}`);
  expect((await gate(hub, { inputs })).code).toBe(0);
});

test("labels and what the rules print stay text, and the rules get no token", async () => {
  const name = "@everyone <img src=x> [a](b) ``` ##[warning]x\n::warning::y | #1";
  const hub = (await Hub.start()).edit({ race: { name, cursed: 2 } });
  const prints = `console.log(${JSON.stringify(`  ::warning::z\r${name}`)});
    console.log("secrets:", Object.keys(process.env).filter((key) => /^INPUT_|^GITHUB_OUTPUT/.test(key) || process.env[key].includes("${TOKEN}")));`;
  hub.origin.edit("rulegate.config.js", "export default", `${prints}\nexport default`);
  const { outputs, log, commands, summary } = await gate(hub.push(), {
    env: { DEPLOY_URL: `https://${TOKEN}@example.com` },
  });
  expect(outputs.verdict).toBe("violation");
  expect(outputs["baselines-path"]).toBeUndefined();
  expect(log).toContain("secrets: []");
  expect(commands.map(({ name }) => name)).toEqual(["error", "error"]);
  expect(log).not.toContain("##[");
  for (const text of [summary, hub.api.posted[0]]) {
    expect(text).toContain("@everyone");
    expect(marked(text).replace(/<code.*?<\/code>/gs, "")).not.toMatch(/@everyone|<img|href="b"|#1/);
  }
});
