import { type Group, groupChanges } from "../../compare/groups.js";
import type { Judgement, Judgements } from "../../compare/judgement.js";
import { noteRows } from "../../compare/notes/rows.js";
import { isStopped } from "../../measure/depths.js";
import type { Verdict } from "../../measure/finding.js";
import { counted } from "../../util/text.js";
import type { Block, Words } from "../model/blocks.js";
import { changeParagraphs, differenceBlocks, findingBlock } from "../model/changes.js";
import { type DepthPair, depthPairs } from "../model/depths.js";
import { extentOf } from "../model/extent.js";
import { log10Of } from "../model/magnitude.js";
import { noteWords } from "../model/note-words.js";
import { noteBlocks, reviewedIn } from "../model/notes.js";
import { chartGrid, type Page, scenarioLink } from "./context.js";
import { badge, type Content, commandBox, findingItem, findingList, fold, html, note, worded } from "./markup.js";
import { boardsView, lineView } from "./trace.js";

const MOST_OPEN_FINDINGS = 4;
const MOST_OPEN_GROUPS = 8;
const LONGEST_GIST = 140;

export const MEANINGS: Record<Verdict, string> = {
  violation: "A check failed, or the rules misbehaved.",
  collapse: "Much of the game, or one of its outcomes, is out of reach now.",
  weakened: "The gate sees less than it did.",
  drift: "The game, or what is measured of it, is different.",
  new: "There is nothing to compare it with yet.",
  same: "Nothing changed, as far as the search looked.",
};

/** Whether a chart would show the two counts apart. */
function isFarApart([before = "0", after = "0"]: DepthPair["states"]): boolean {
  return before !== after && Math.abs(log10Of(before) - log10Of(after)) > Math.log10(1.2);
}

/** `charted` is the scenario whose charts show these two versions. */
function blockView(page: Page, block: Block, charted?: string): Content {
  const inline = (words: Words): Content =>
    words.map((word) =>
      typeof word === "string"
        ? worded(word)
        : "code" in word
          ? html`<code>${word.code}</code>`
          : scenarioLink(page, word.scenario),
    );
  switch (block.kind) {
    case "text":
      return block.isAside ? note(inline(block.words)) : html`<p>${inline(block.words)}</p>`;
    case "command":
      return commandBox(block.command);
    case "note": {
      const values = block.changes.map(({ path, before, after }) =>
        boardsView([`${path}, old`, `${path}, new`], [before, after]),
      );
      return html`<div class="patch-note${block.isInferred && " inferred"}"><p><b>${block.subject}</b>: ${block.news}</p>${values}${note(inline(block.place))}${commandBox(block.command)}</div>`;
    }
    case "depths": {
      const pairs = depthPairs(block.before, block.after);
      const isPlainToSee = pairs.some(({ states, sequences }) => [states, sequences].some(isFarApart));
      return isPlainToSee && charted !== undefined && chartGrid(page, charted, ["states", "sequences"]);
    }
    case "finding": {
      const details =
        block.details.length > 0 &&
        html`<div class="shown">${block.details.map((part) => blockView(page, part))}</div>`;
      return findingList([findingItem(block.verdict, inline(block.words), details)]);
    }
    default:
      return lineView(block);
  }
}

function groupBody(page: Page, group: Group, hasCharts: boolean): Content {
  const { findings } = group.judgement;
  const [items, ...rest] = changeParagraphs(page.invocation, group, true).map((blocks) =>
    blocks.map((block) => blockView(page, block, hasCharts ? group.name : undefined)),
  );
  // Only drift is folded away.
  const wanted = Math.max(MOST_OPEN_FINDINGS, findings.findLastIndex(({ verdict }) => verdict !== "drift") + 1);
  const open = items.length > wanted + 1 ? wanted : items.length;
  return [
    items.slice(0, open),
    items.length > open && fold(counted(items.length - open, "more finding"), items.slice(open)),
    rest,
  ];
}

/** A card for each change, however many scenarios show it. Several cards get a list of contents. */
export function changeCards(page: Page, judgements: Judgements, part: "change" | "unrecorded"): Content {
  const groups = groupChanges(judgements);
  const more = ({ others }: Group): Content => others.length > 0 && html` <small>and ${others.length} more</small>`;
  const contents = groups.map((group, at) => {
    const { verdict, findings } = group.judgement;
    const [row] = verdict === "drift" ? noteRows({ [group.name]: group.judgement }) : [];
    const text = row ? noteWords(row).join(": ") : (findings[0]?.message ?? "");
    const gist = text.length > LONGEST_GIST ? `${text.slice(0, LONGEST_GIST).replace(/\s+\S*$/, "")} …` : text;
    const link = html`<a href="#${part}-${at + 1}">${group.name}</a>`;
    return findingItem(verdict, [link, more(group), ": ", row ? gist : worded(gist)]);
  });
  const cards = groups.map((group, at) => {
    const { name, judgement } = group;
    for (const member of [name, ...group.others])
      if (!page.cards.has(member)) page.cards.set(member, { id: `${part}-${at + 1}`, isShown: member === name });
    const body = groupBody(page, group, part === "change");
    const extent = !judgement.after
      ? ""
      : isStopped(judgement.after)
        ? "The search was stopped."
        : `Searched: ${extentOf([judgement.after])}.`;
    return html`<article class="card" id="${part}-${at + 1}">
      <h3>${badge(judgement.verdict)} ${scenarioLink(page, name)}${more(group)}</h3>
      ${note(`${MEANINGS[judgement.verdict]} ${extent}`)}
      ${at < MOST_OPEN_GROUPS || ["drift", "new"].every((mild) => mild !== judgement.verdict) ? body : fold(counted(judgement.findings.length, "finding"), body)}</article>`;
  });
  return groups.length > 0 && [groups.length > 1 && findingList(contents), cards];
}

/** The failing moves of a scenario that a card only names. */
export function ownChange(page: Page, name: string, judgement: Judgement): Content {
  const { invocation } = page;
  const { difference, findings } = judgement;
  const blocks = [
    ...noteBlocks(invocation, { [name]: judgement }),
    ...findings.flatMap((finding) => (finding.trace ? [findingBlock(invocation, name, finding)] : [])),
    ...(difference ? differenceBlocks(invocation, name, difference) : []),
  ];
  return blocks.map((block) => blockView(page, block));
}

export function patchNotesView(page: Page): Content {
  const blocks = noteBlocks(page.invocation, reviewedIn(page.result), Infinity);
  return blocks.length > 0 && blocks.map((block) => blockView(page, block));
}
