import type { Session } from "node:inspector";

/** A session with its own thread answers at once. */
export function ask<Result>(session: Session | undefined, method: string, params: object = {}): Result {
  let answer: { error: Error | null; result?: object } | undefined;
  session?.post(method, params, (error, result) => {
    answer = { error, result };
  });
  if (!answer || answer.error) throw answer?.error ?? new Error(`V8 did not answer ${method}.`);
  return answer.result as Result;
}
