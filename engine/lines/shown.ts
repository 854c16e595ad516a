import { hex } from "../hash/digest.js";
import type { CheckedRules } from "../play/checked-rules.js";
import type { Listing } from "../play/listing.js";
import { FAILED } from "../play/results.js";
import { boundText, changedBounds, largeBounds } from "../rules/choice-values.js";
import { namesIn, own, without } from "../util/data.js";
import { alignedFields, fieldsOf, WHOLE_VIEW } from "../util/fields.js";
import { excerpts, listed } from "../util/text.js";

/** What a state shows in play. It outlasts the state, which may be played on in place. */
export interface Shown {
  /** Of the view and the outcome. */
  print: string;
  outcome: string | undefined;
  player: string | undefined;
  listing: Listing;
  /** Of what each player is sent. */
  sent: string | undefined;
}

export const NO_MOVES: Listing = { labels: [], actions: [] };

/** Empty if the view failed. */
export function printOf(checked: CheckedRules, view: unknown, outcome: string | undefined): string {
  return view === FAILED ? "" : checked.print([view, outcome]);
}

export function sentPrint(sent: ReturnType<CheckedRules["sent"]>): string | undefined {
  return sent && hex(sent.print);
}

/** Undefined if a part of the rules failed. */
export function shownAt(checked: CheckedRules, state: unknown): Shown | undefined {
  const outcome = state === FAILED ? FAILED : checked.outcome(state);
  const print = outcome === FAILED ? "" : printOf(checked, checked.view(state), outcome);
  if (outcome === FAILED || print === "") return undefined;
  const sent = sentPrint(checked.sent(state));
  if (outcome !== undefined) return { print, outcome, sent, player: undefined, listing: NO_MOVES };
  return { print, outcome, sent, player: checked.playerAt(state), listing: checked.list(state) };
}

export function showsAlike(one: Shown, other: Shown): boolean {
  const [{ labels, choices }, listing] = [one.listing, other.listing];
  return (
    one.print === other.print &&
    one.player === other.player &&
    one.sent === other.sent &&
    labels.length === listing.labels.length &&
    labels.every((label, at) => label === listing.labels[at]) &&
    JSON.stringify(largeBounds(choices)) === JSON.stringify(largeBounds(listing.choices))
  );
}

/** How one state is unlike the one that it should be, a field at a time. Each text begins with its field. */
export function differences(
  checked: CheckedRules,
  [state, is]: [unknown, Shown],
  [right, should]: [unknown, Shown],
): string[] {
  const unlike = (field: string, found = "missing", wanted = "missing"): string[] => {
    const [foundText, wantedText] = excerpts(found, wanted, 60);
    return found === wanted ? [] : [`\`${field}\` is ${foundText}, not ${wantedText}`];
  };
  const partsUnlike = (read: (state: unknown) => unknown): string[] => {
    const [fields, wanted] = alignedFields(fieldsOf(read(state)), fieldsOf(read(right)));
    return namesIn(fields, wanted).flatMap((field) =>
      unlike(field === WHOLE_VIEW ? "view" : field, own(fields, field), own(wanted, field)),
    );
  };
  const [labels, due] = [is, should].map(({ listing }) => listing.labels.map((id) => checked.labels.names[id]));
  const bounds = changedBounds(largeBounds(should.listing.choices), largeBounds(is.listing.choices));
  const [lost, gained] = [without(due, labels), without(labels, due)];
  const inView = partsUnlike((one) => checked.view(one));
  // The rest would only follow from those.
  if (inView.length > 0) return inView;
  const all = [
    ...unlike("outcome", is.outcome, should.outcome),
    ...unlike("player", is.player, should.player),
    ...partsUnlike((one) => ({ seenBy: checked.sent(one)?.messages })),
    ...bounds.map((change) => `\`actions\` has other bounds for ${change.choice}: ${boundText(change)}`),
    ...(lost.length > 0 ? [`\`actions\` lacks ${listed(lost, 4)}`] : []),
    ...(gained.length > 0 ? [`\`actions\` also has ${listed(gained, 4)}`] : []),
  ];
  return all.length > 0 ? all : ["`view` is not the same"];
}
