// A red check should not take much longer than a green one, on any engine. So all that explains a verdict draws on one
// account for each scenario, whose size follows the moves that it took to reach that verdict.

/** So many times the moves of a green check, and so many more. */
export interface Allowance {
  times: number;
  plus: number;
}

export const FOR_A_CHECK: Allowance = { times: 4, plus: 3000 };
export const AGAINST_A_BASE: Allowance = { times: 6, plus: 8000 };

/** The changed scenarios share `plus`, but none gets less than this part of it. */
const LEAST_SHARE = 0.1;

export class Budget {
  private readonly played = new Map<string, number>();
  private readonly green = new Map<string, number>();
  /** How many scenarios have something to explain. */
  sharers = 1;

  /** Counts the moves of any version of the rules. */
  readonly add = (name: string, moves: number): void => {
    this.played.set(name, this.playedIn(name) + moves);
  };

  playedIn(name: string): number {
    return this.played.get(name) ?? 0;
  }

  /** Takes what a scenario has played since it had played `since` for what a green check plays. */
  noteGreen(name: string, since: number): void {
    this.green.set(name, this.playedIn(name) - since);
  }

  greenIn(name: string): number {
    return this.green.get(name) ?? 0;
  }

  leftFor(name: string, { times, plus }: Allowance): number {
    const share = Math.max(LEAST_SHARE, 1 / this.sharers);
    return Math.max(0, times * this.greenIn(name) + plus * share - this.playedIn(name));
  }
}
