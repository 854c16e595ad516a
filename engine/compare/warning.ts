import type { Origin } from "../play/line.js";

/** Something that a reviewer should know, and that fails nothing. */
export interface Warning extends Origin {
  message: string;
  scenario?: string;
  /** Relative to the config's folder, with `/`. */
  file?: string;
  line?: number;
  endLine?: number;
  /** A line of play that shows it. */
  trace?: string[];
  /** Whether a report should end it with the command that replays that line. */
  isToReplay?: boolean;
}
