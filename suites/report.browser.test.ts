import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import puppeteer from "puppeteer-core";
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from "vitest";
import { TempProject } from "./support/project.js";
import { awkwardScenarios, judged, MARKUP, resultOf, walk } from "./support/report.js";

const CONFIG = `import { ashdeck, readSpec } from "./ashdeck/index.js";
import { pathogen, positions } from "./pathogen/index.js";
const spec = readSpec(new URL("ashdeck/spec.json", import.meta.url));
const marked = { initial: () => ({ n: 0 }), actions: () => [${JSON.stringify(MARKUP)}], never: { far: ({ n }) => n > 9 },
  apply: ({ n }, label) => ({ n: n + 1, [label]: label.repeat(60), drawn: "\\n" + label.repeat(3) }) };
const board = [[128, 2, 0, 0], [1024, 16, 0, 4], [0, 0, 256, 0], [2048, 64, 32, 512]];
const tiles = { initial: () => ({ board, seen: board.flat() }), actions: () => ["slide"], apply: ({ board, seen }) => ({ seen, board: board.map((row) => row.slice()) }) };
const trek = { initial: () => ({ board: [[0, 0], [0, 0]], hp: 99 }), actions: ({ board }) => ["march to the next camp, number " + board[0][0]],
  apply: ({ board, hp }) => ({ board: [[board[0][0] + 1, 0], [0, 0]], hp: hp - 1 }), outcome: ({ hp }) => (hp < 60 ? "lost" : undefined) };
const odds = (bad) => ({ initial: () => "", actions: () => ["won", "lost"], apply: (_, end) => end, outcome: (end) => end || undefined,
  chance: (_, end) => (end === "won" ? bad : 100000 - bad) });
export default { scenarios: {
  trek: { rules: trek },
  "a lottery with a long name": { rules: odds(1), odds: true, samples: { count: 9, depth: 2, seed: 1 } },
  ashdeck: { rules: ashdeck(spec), maxDepth: 6 },
  "ashdeck-deeper": { rules: ashdeck(spec), maxDepth: 7 },
  tiles: { rules: tiles, maxDepth: 1 },
  marked: { rules: marked, maxDepth: 3 },
  pathogen: { rules: pathogen(positions["win-by-colonies-at-limit"]), odds: true },
} };`;
const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core"), "utf8");
const PHONE = { width: 360, height: 740 };
const DESKTOP = { width: 1280, height: 900 };

function findBrowser(variable: string, names: string[]) {
  const paths = (process.env.PATH ?? "").split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  const path = process.env[variable] ?? paths.find((path) => existsSync(path));
  if (!path) throw new Error(`These tests need ${names[0]}. Put it on PATH, or name it in ${variable}.`);
  return path;
}

let browser: Awaited<ReturnType<typeof chromium.launch>>;
let project: TempProject;
const troubles: string[] = [];

beforeAll(async () => {
  browser = await chromium.launch({
    executablePath: findBrowser("CHROMIUM_PATH", ["chromium", "chromium-browser", "google-chrome", "chrome.exe"]),
  });
  project = new TempProject({ "rulegate.config.ts": CONFIG })
    .install("rulegate")
    .addGame("ashdeck")
    .addGame("pathogen");
  await project.record();
  project.edit("ashdeck/spec.json", '"block": 5', '"block": 4');
  project.edit("pathogen/turn.ts", "of draft.markers)", "of draft.markers.slice(0, 3))");
  project.edit("rulegate.config.ts", "n > 9", "n > 1").edit("rulegate.config.ts", "row.slice()", "row.toReversed()");
  project.edit("rulegate.config.ts", "hp - 1", "hp - 2").edit("rulegate.config.ts", "odds(1)", "odds(9)");
  const [same, drift] = [judged(walk(), walk()), judged(walk(), walk(7))];
  const levels = Array.from({ length: 41 }, (_, at) => [`level/${at + 1}`, at % 4 === 0 ? drift : same]);
  const coverage = [{ file: `src/${"folder/".repeat(12)}rules.ts`, ran: [1, 2], unrun: [3] }];
  const fifty = resultOf(
    { ...awkwardScenarios(), ...Object.fromEntries(levels) },
    { coverage, warnings: [{ message: MARKUP }] },
  );
  project.write({ "fifty.json": JSON.stringify(fifty), "one.json": JSON.stringify(resultOf({ walk: same })) });
  const runs = await Promise.all([
    project.rulegate("report", "--out", "games"),
    ...["fifty", "one"].map((name) => project.rulegate("report", "--from", `${name}.json`, "--out", name)),
  ]);
  expect(runs.map(({ code, stderr }) => code + stderr)).toEqual(["0", "0", "0"]);
});

afterEach(async () => {
  for (const context of browser.contexts()) await context.close();
  expect(troubles.splice(0)).toEqual([]);
});
afterAll(() => browser?.close());

/** Any request but for the page itself, any error, and anything that the page's policy blocks, fails the test. */
async function open(report, options = {}, hash = "") {
  const page = await browser.newPage({ viewport: DESKTOP, offline: true, ...options });
  const url = pathToFileURL(project.path(`${report}/index.html`)).href;
  page.setDefaultTimeout(10_000);
  page.on("request", (request) => request.url().split("#")[0] === url || troubles.push(request.url()));
  page.on("console", (message) => troubles.push(message.text()));
  page.on("pageerror", (error) => troubles.push(error.message));
  await page.goto(url + hash);
  return page;
}

const cardOf = (page, scenario) => page.locator(".card", { has: page.locator(`h3 a[href="#scenario-${scenario}"]`) });
const focusedText = (page) => page.evaluate(() => document.activeElement.textContent);

async function tabTo(page, target) {
  for (let presses = 0; presses < 200; presses++) {
    await page.keyboard.press("Tab");
    if (await target.evaluate((element) => element === document.activeElement)) return;
  }
  throw new Error("The keyboard does not get there.");
}

/** Runs in the page: what sticks out of the screen, or out of its chart. */
function overflows() {
  const found = document.documentElement.scrollWidth > document.documentElement.clientWidth ? ["the page"] : [];
  for (const chart of document.querySelectorAll("svg")) {
    const frame = chart.getBoundingClientRect();
    for (const text of chart.querySelectorAll("text")) {
      const { left, right } = text.getBoundingClientRect();
      if (left < frame.left - 1 || right > frame.right + 1) found.push(text.textContent);
    }
  }
  return found;
}

/** Runs in the page: the lowest contrast of any text against what lies behind it, as WCAG 2 reckons it. */
function lowestContrast() {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const luminance = (layers) => {
    for (const colour of layers) {
      canvas.fillStyle = colour;
      canvas.fillRect(0, 0, 1, 1);
    }
    const [red, green, blue] = [...canvas.getImageData(0, 0, 1, 1).data].map((byte) =>
      byte <= 10 ? byte / 255 / 12.92 : ((byte / 255 + 0.055) / 1.055) ** 2.4,
    );
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  };
  const behind = (element) =>
    element ? [...behind(element.parentElement), getComputedStyle(element).backgroundColor] : [];
  const ratios = [...document.querySelectorAll("h1, p, a, .badge, mark, .result, .old, .now, .still th, summary")].map(
    (element) => {
      const [back, ink] = [luminance(behind(element)), luminance([getComputedStyle(element).color])];
      return Math.max(back / ink, ink / back);
    },
  );
  return Math.min(...ratios);
}

test.each([
  ["one", "phone", "light"],
  ["games", "phone", "dark"],
  ["games", "desktop", "light"],
  ["fifty", "phone", "light"],
  ["fifty", "desktop", "dark"],
])(
  "%s on a %s, %s: the verdict is first, all is legible, and nothing overflows",
  async (report, screen, colorScheme) => {
    const viewport = screen === "phone" ? PHONE : DESKTOP;
    const page = await open(report, { viewport, colorScheme });
    expect(await page.locator("h1").textContent()).toMatch(report === "one" ? /^Passed/ : /^Failed/);
    expect((await page.locator("h1").boundingBox()).y).toBeLessThan(120);
    const shade = await page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)));
    expect(shade < 128).toBe(colorScheme === "dark");
    if (process.env.SCREENSHOTS) {
      mkdirSync(process.env.SCREENSHOTS, { recursive: true });
      await page.screenshot({
        path: join(process.env.SCREENSHOTS, `${report}-${screen}-${colorScheme}.png`),
      });
    }
    expect(await page.evaluate(lowestContrast)).toBeGreaterThanOrEqual(4.5);
    await page.evaluate(() => {
      // One level stands for all.
      for (const level of [...document.querySelectorAll("[id^=scenario-level] .body")].slice(1)) level.remove();
      for (const details of document.querySelectorAll("details")) details.open = true;
    });
    expect(await page.evaluate(overflows)).toEqual([]);
    expect(await page.locator("#intruder, img").count()).toBe(0);
  },
);

test("a trace is stepped through by keyboard, old beside new", async () => {
  const page = await open("games");
  const stepper = cardOf(page, "ashdeck").locator(".stepper").first();
  const block = () => stepper.locator(".frame:visible tr", { hasText: "block" }).locator("td").allTextContents();
  expect(await block()).toEqual(["0", "5", "4"]);
  await tabTo(page, stepper.getByRole("button", { name: "Previous step" }));
  await page.keyboard.press("Enter");
  expect(await block()).toEqual(["0", "0"]);
  await page.keyboard.press("End");
  expect([await focusedText(page), await block()]).toEqual(["1 p3 (guard)", ["0", "5", "4"]]);
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("ArrowLeft");
  expect([await focusedText(page), await block()]).toEqual(["start", ["0", "0"]]);
  expect(await page.evaluate(() => getComputedStyle(document.activeElement).outlineStyle)).toBe("solid");
});

test("a drawn board keeps its shape: side by side on a desktop, and whole on a phone", async () => {
  const page = await open("games");
  const boards = cardOf(page, "pathogen").locator(".frame:visible pre");
  const boxes = () => Promise.all([0, 1].map((at) => boards.nth(at).boundingBox()));
  expect(await boards.locator("mark").allTextContents()).toEqual(["6", "4"]);
  expect((await boards.first().innerText()).split("\n")[0]).toBe("    a     b     c     d     e     f");
  const [left, right] = await boxes();
  expect(right.y).toBe(left.y);
  await page.setViewportSize(PHONE);
  const [upper, lower] = await boxes();
  expect(lower.y).toBeGreaterThan(upper.y + upper.height);
  expect(await boards.first().evaluate((board) => board.scrollWidth - board.clientWidth)).toBe(0);
});

test("a violation shows the move that broke the check, with users' text as text", async () => {
  const frame = cardOf(await open("games"), "marked")
    .locator(".frame:visible")
    .first();
  expect(await frame.locator("tr.differs td").allTextContents()).toEqual(["1", "2"]);
  expect(await frame.locator(".place").textContent()).toContain('</script></title><b id="intruder">&amp;');
});

test("one of fifty scenarios is found and opened by keyboard, or by a link", async () => {
  const page = await open("fifty", {}, "#scenarios");
  await tabTo(page, page.getByRole("searchbox"));
  await page.keyboard.type("level/40");
  expect(await page.locator(".scenario:visible").count()).toBe(1);
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  expect(await page.locator("#scenario-level-40 svg").first().isVisible()).toBe(true);
  await page.locator('h3 a[href="#scenario-stopped"]').press("Enter");
  await expect.poll(() => focusedText(page)).toContain("violationstopped");
  expect(await page.locator("#scenario-stopped .callout").isVisible()).toBe(true);
});

test("without scripts, every step of a trace is shown", async () => {
  const page = await open("games", { javaScriptEnabled: false });
  expect(await cardOf(page, "ashdeck").locator(".frame:visible").count()).toBe(2);
  expect(await page.locator("button:visible").count()).toBe(0);
});

/** Runs in the page: the numbers and words of a trace that lie on two lines. */
function brokenWords() {
  const broken = [];
  for (const frame of document.querySelectorAll(".frame:not([hidden]) td")) {
    const texts = document.createTreeWalker(frame, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
      for (const { 0: word, index } of texts.currentNode.data.matchAll(/\b\w{2,7}\b/g)) {
        const range = new Range();
        range.setStart(texts.currentNode, index);
        range.setEnd(texts.currentNode, index + word.length);
        if (new Set([...range.getClientRects()].map(({ top }) => top)).size > 1) broken.push(word);
      }
    }
  }
  return broken;
}

test("a list of lists is a grid with every changed cell marked, and a phone breaks no number", async () => {
  const page = await open("games", { viewport: { width: 390, height: 800 } });
  const frame = cardOf(page, "tiles").locator(".frame:visible").first();
  expect([await frame.locator(".grid").count(), await frame.locator(".now .grid mark").count()]).toEqual([3, 14]);
  expect(await page.locator("#patch-notes .patch-note b").allTextContents()).toContain("slide");
  await cardOf(page, "marked").evaluate((card) => card.remove());
  expect(await page.evaluate(brokenWords)).toEqual([]);
});

test("another scenario of a group shows its own moves, and both a link and Back return", async () => {
  const page = await open("games");
  const link = cardOf(page, "ashdeck").getByRole("link", { name: "ashdeck-deeper" });
  await link.scrollIntoViewIfNeeded();
  const place = await page.evaluate(() => scrollY);
  await link.click();
  const scenario = page.locator("#scenario-ashdeck-deeper");
  expect(await scenario.innerText()).toMatch(/guard: block \+5 → \+4.*replay ashdeck-deeper p3/s);
  expect(await scenario.getByRole("link", { name: "Back to" }).getAttribute("href")).toBe(
    `#${await cardOf(page, "ashdeck").getAttribute("id")}`,
  );
  await page.goBack();
  await expect.poll(() => page.evaluate(() => scrollY)).toBe(place);
});

test("opening a scenario puts it into the address, with its odds first", async () => {
  const page = await open("games", {}, "#scenario-ashdeck");
  await page.locator("#scenario-pathogen > summary").click();
  expect([new URL(page.url()).hash, await page.locator("#scenario-pathogen h4").first().textContent()]).toEqual([
    "#scenario-pathogen",
    "Odds",
  ]);
});

test("a table is downloaded from the page alone, and printing shows the charts", async () => {
  const page = await open("games");
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("link", { name: "states.csv" }).click(),
  ]);
  expect(readFileSync(await download.path(), "utf8")).toBe(project.read("games/tables/states.csv"));
  const chart = page.locator("#scenario-ashdeck svg").first();
  expect(await chart.evaluate((svg) => svg.checkVisibility())).toBe(false);
  await page.emulateMedia({ media: "print" });
  expect(await chart.evaluate((svg) => svg.checkVisibility())).toBe(true);
});

test("the header names the violation, and links to it", async () => {
  const page = await open("games");
  const link = page.locator("header a");
  expect(await link.textContent()).toMatch(/^marked: never: "far" was reached/);
  await link.click();
  expect((await cardOf(page, "marked").boundingBox()).y).toBeLessThan(100);
});

test("where the versions have parted, each has its own state before the move", async () => {
  const frame = cardOf(await open("games"), "trek")
    .locator(".frame:visible")
    .last();
  expect(await frame.locator("tr", { hasText: "hp" }).locator("td").allTextContents()).toEqual([
    "old 80new 61",
    "79",
    "59",
  ]);
  expect(await frame.locator(".boards small").allTextContents()).toEqual(["Before the move", "Old rules", "New rules"]);
  expect(await frame.locator("table .boards").count()).toBe(0);
});

test("on a phone, Chances fits, tells small chances apart, and a long trace keeps its buttons by the board", async () => {
  const page = await open("games", { viewport: { width: 390, height: 800 } });
  const table = page.locator("#chances .scroll");
  expect(await table.evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0);
  expect(await table.innerText()).toMatch(/chance to win\s+0\.001% → 0\.009%.*chance to lose.*playing to lose/s);
  const stepper = cardOf(page, "trek").locator(".stepper").last();
  const [button, current, board] = await Promise.all(
    ['[data-move="-1"]', '[aria-current="step"]', ".frame:visible .boards"].map((part) =>
      stepper.locator(part).boundingBox(),
    ),
  );
  expect([await stepper.locator("[data-step]").count(), board.y - button.y < 200, current.x < 390]).toEqual([
    21,
    true,
    true,
  ]);
  expect(await page.locator("main").innerText()).not.toContain("`");
});

test("printing opens folded findings and tables, and splits no board", async () => {
  const page = await open("games");
  await page.emulateMedia({ media: "print" });
  await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
  expect([await page.locator(".fold").count(), await page.locator("details:not([open])").count()]).toEqual([
    expect.toSatisfy((count) => count > 5),
    0,
  ]);
  expect(
    await page
      .locator(".boards > div")
      .first()
      .evaluate((board) => getComputedStyle(board).breakInside),
  ).toBe("avoid");
});

test.each(["light", "dark"])("axe-core finds nothing in %s", async (colorScheme) => {
  const page = await open("games", { colorScheme }, "#scenario-pathogen");
  await page.evaluate(AXE);
  const { violations } = await page.evaluate(() => axe.run());
  expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)} ${nodes[0].failureSummary}`)).toEqual(
    [],
  );
});

test("in Firefox, nothing overflows, a trace steps, a link opens its scenario, and printing opens the rest", async () => {
  const firefox = await puppeteer.launch({
    browser: "firefox",
    executablePath: findBrowser("FIREFOX_PATH", ["firefox-esr", "firefox", "firefox.exe"]),
  });
  onTestFinished(() => firefox.close());
  const page = await firefox.newPage();
  await page.setViewport({ width: 390, height: 800 });
  await page.goto(pathToFileURL(project.path("games/index.html")).href);
  const count = (selector) => page.$$eval(selector, (all) => all.length);
  const place = () => page.$eval(".frame:not([hidden]) .place", ({ textContent }) => textContent);
  const last = await place();
  await page.click('[data-move="-1"]');
  expect(await place()).not.toBe(last);
  await page.click('h3 a[href="#scenario-pathogen"]');
  expect([await count(".scenario[open]"), await page.evaluate(overflows)]).toEqual([1, []]);
  await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
  expect(await count(".scenario:not([open])")).toBe(0);
});
