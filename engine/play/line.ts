/** A line of play from the start. */
export interface Line {
  labels: string[];
}
