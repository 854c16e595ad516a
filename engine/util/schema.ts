import * as z from "zod";
import { RulegateError, suggest } from "./errors.js";

/** An object that refuses unknown keys, and suggests the nearest known one. */
export function exactly<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === "unrecognized_keys"
        ? `unknown key "${issue.keys[0]}". ${suggest(issue.keys[0], Object.keys(shape))}`
        : undefined,
  });
}

/** A record whose names are the user's. */
export function named<Value extends z.ZodType>(value: Value): z.ZodRecord<z.ZodString, Value> {
  return z.record(z.string(), value);
}

export function pathText(root: string, path: readonly PropertyKey[]): string {
  const steps = path.map((key) =>
    /^[A-Za-z_]\w*$/.test(String(key)) ? `.${String(key)}` : `[${JSON.stringify(key)}]`,
  );
  return (root + steps.join("")).replace(/^\./, "");
}

/** Throws a message that names the key of the first problem. The value itself is left as it is. */
export function validate<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  at: string,
): asserts value is z.input<Schema> {
  const { error } = schema.safeParse(value, { jitless: true });
  if (!error) return;
  // A misspelt key also shows as a missing one, and the misspelling is the news.
  const issue = error.issues.find(({ code }) => code === "unrecognized_keys") ?? error.issues[0];
  const path = pathText(at, issue.path);
  const message = issue.message.replace(/^Invalid input: /, "").replace(/(?<![.?])$/, ".");
  throw new RulegateError(path === "" ? message : `${path}: ${message}`);
}
