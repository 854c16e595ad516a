import { Battle, Dex, type PokemonSet, type Side, toID } from "@pkmn/sim";
import fc from "fast-check";
import { defineConfig, ILLEGAL, mutable } from "rulegate";

const anyOf = (table: readonly { id: string; isNonstandard: string | null }[]): fc.Arbitrary<string> =>
  fc.constantFrom(...table.filter(({ isNonstandard }) => (isNonstandard ?? "Past") === "Past").map(({ id }) => id));
const [species, ability, item] = [Dex.species, Dex.abilities, Dex.items].map((table) => anyOf(table.all()));
const moves = fc.uniqueArray(anyOf(Dex.moves.all().filter(({ isZ, isMax }) => !isZ && !isMax)), {
  minLength: 4,
  maxLength: 4,
});
const team = fc.array(fc.record({ species, ability, item, moves }), { minLength: 1, maxLength: 3 });
const usual = [{ species: "pikachu", moves: ["thunderbolt", "quickattack"] }];

const chooser = (battle: Battle): Side => battle.sides.find((side) => !side.isChoiceDone()) ?? battle.p1;

const rules = mutable({
  create: ([p1, p2]: PokemonSet[][] = [usual, usual] as PokemonSet[][]) => {
    const battle = new Battle({ formatid: toID("gen9customgame"), p1: { team: p1 }, p2: { team: p2 } });
    battle.makeChoices();
    return battle;
  },
  actions: (battle) => {
    const { activeRequest: request, pokemon, slotConditions } = chooser(battle);
    const isReviving = "revivalblessing" in slotConditions[0];
    const usable = request && "active" in request ? request.active[0].moves.filter(({ disabled }) => !disabled) : [];
    const isTrapped = request && "active" in request && pokemon[0].trapped;
    const bench = pokemon.flatMap(({ fainted }, at) =>
      at === 0 || isTrapped || fainted !== isReviving ? [] : [`switch ${at + 1}`],
    );
    return [...new Set(usable.map(({ id }) => `move ${id}`)), ...bench];
  },
  play: (battle, choice) => battle.choose(chooser(battle).id, choice) || ILLEGAL,
  view: ({ sides, field }) => ({
    field: [field.weather, field.terrain, ...Object.keys(field.pseudoWeather)],
    sides: sides.map((side) => ({
      choice: side.getChoice(),
      conditions: Object.keys(side.sideConditions),
      team: side.pokemon.map(({ species, hp, status, item, ability, types, boosts, volatiles, moveSlots }) => ({
        ...{ species: species.id, hp, status, item, ability, types, boosts: { ...boosts } },
        ...{ volatiles: Object.keys(volatiles), pp: moveSlots.map(({ pp }) => pp) },
      })),
    })),
  }),
  outcome: ({ ended, winner }) => (ended ? winner || "tie" : undefined),
});

export default defineConfig({
  scenarios: { game: { rules, starts: fc.tuple(team, team), maxDepth: 2, random: { seed: 1 } } },
});
