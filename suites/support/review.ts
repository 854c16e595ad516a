import { TempProject } from "./project.js";

/** Records and commits a config in which `BUG` is false, and then makes it true. */
export async function changed(config: string, files = {}) {
  const project = await new TempProject({ "rulegate.config.js": `const BUG = false;\n${config}`, ...files }).record();
  return project.edit("rulegate.config.js", "BUG = false", "BUG = true");
}

export async function rowsOf(project: TempProject, ...words: string[]): Promise<string[]> {
  return (await project.rulegate("check", "--json", ...words)).json().patchNotes.map(({ text }) => text);
}

export const TWO_CHANGES = `
  const damage = BUG ? { axe: 5, bow: 30 } : { axe: 6, bow: 3 };
  const holding = (...cards) => ({
    maxDepth: 2,
    rules: { initial: () => ({ foeHp: 100 }), actions: () => cards, apply: ({ foeHp }, card) => ({ foeHp: foeHp - damage[card] }) },
  });
  export default { scenarios: { "cards/axe": holding("axe"), "cards/bow": holding("bow"), together: holding("axe", "bow") } };`;

/** Sixty cards, played from slots: a scenario for each, and one with many decks. */
export function sixtyCards() {
  const cards = Array.from({ length: 60 }, (_, at) => `  c${at}: { damage: ${2 + (at % 9)}, block: ${at % 4} },`);
  return new TempProject({
    "cards.js": `export const cards = {\n${cards.join("\n")}\n};\n`,
    "rulegate.config.js": `import fc from "fast-check";
      import { cards } from "./cards.js";
      const names = Object.keys(cards);
      const rules = (usual) => ({
        initial: (hand = usual) => ({ hand, foeHp: 40, block: 0 }),
        actions: ({ hand }) => hand.map((_, slot) => "p" + slot),
        apply({ hand, foeHp, block }, action) {
          const card = cards[hand[action.slice(1)]];
          return { hand: hand.toSpliced(action.slice(1), 1), foeHp: foeHp - card.damage, block: block + card.block };
        },
        outcome: ({ hand, foeHp }) => (foeHp <= 0 ? "won" : hand.length === 0 ? "spent" : undefined),
        covers: { cards: { items: names, uses: ({ hand }, action) => hand[action.slice(1)] } },
      });
      const starts = fc.shuffledSubarray(names, { minLength: 3, maxLength: 6 });
      const each = names.map((name) => ["cards/" + name, { rules: rules([name, "c0"]) }]);
      export default { scenarios: { decks: { rules: rules(["c0"]), starts }, ...Object.fromEntries(each) } };`,
  }).install("fast-check");
}
