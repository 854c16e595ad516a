import { ONE_JOB, TempProject } from "./project.js";

const CARDS = `export const cards = {
  axe: { damage: 6 },
  bow: { damage: 3 },
  club: { damage: 4 },
  dart: { damage: 1 },
  herb: { heal: 2 },
  wand: { damage: 5 },
};
`;

/** Far deeper than its search: a boss waits on floor 4. */
const RULES = `import { cards } from "./cards.js";

const foeOn = (floor) => (floor === 4 ? 20 : 8);

export const rules = {
  initial: (deck = ["axe", "bow"]) => ({ deck, floor: 1, hp: 30, foe: foeOn(1) }),
  actions: ({ deck }) => [...deck, "wait"],
  apply(state, action) {
    const { damage = 0, heal = 0 } = action === "wait" ? {} : cards[action];
    const foe = state.foe - damage;
    if (foe <= 0) return { ...state, floor: state.floor + 1, foe: foeOn(state.floor + 1) };
    let bite = 1;
    if (state.floor === 4 && foe < 10) {
      bite = 3;
    }
    return { ...state, foe, hp: Math.min(30, state.hp + heal) - bite - (heal > 0 ? 2 : 0) };
  },
  outcome: ({ hp, floor }) => (hp <= 0 ? "died" : floor > 5 ? "won" : undefined),
  never: { "hp>30": ({ hp }) => hp > 30 },
  covers: { cards: { items: Object.keys(cards), uses: (_before, action) => (action === "wait" ? undefined : action) } },
};
`;

const CONFIG = `import fc from "fast-check";
import { cards } from "./cards.js";
import { rules } from "./rules.js";

const starts = fc.shuffledSubarray(Object.keys(cards), { minLength: 1, maxLength: 3 });
export default { scenarios: { dungeon: { rules, starts, maxDepth: 2 } } };
`;

export const CORPUS = "baselines/dungeon.corpus.jsonl";

export function dungeon(files = {}) {
  return new TempProject({ "cards.js": CARDS, "rules.js": RULES, "rulegate.config.js": CONFIG, ...files }).install(
    "fast-check",
  );
}

let baselines: Promise<Record<string, string>> | undefined;

async function growBaselines() {
  const project = await dungeon().record();
  const { code, stdout, stderr } = await project.rulegate("fuzz", "--steps", "3000", ...ONE_JOB);
  if (code !== 0) throw new Error(stdout + stderr);
  const paths = ["baselines/dungeon.json", "baselines/dungeon.branches.txt", CORPUS];
  return Object.fromEntries(paths.map((path) => [path, project.read(path)]));
}

/** With its corpus committed. That is grown once for each file of tests. */
export async function fuzzedDungeon() {
  baselines ??= growBaselines();
  const project = dungeon(await baselines);
  project.commit("Grow the corpus");
  return project;
}

export function rowsOf(project: TempProject) {
  return project.read(CORPUS).split("\n").filter(Boolean).slice(1);
}
