import { hashText } from "../../hash/hash.js";
import { engineOf } from "../../rules/external/engine.js";
import { originalOf } from "../../rules/lift.js";
import { own } from "../../util/data.js";
import type { JobContext } from "./context.js";

const KINDS = ["never", "everyStep", "sometimes", "alwaysReachable"] as const;

/** A print of each check's own code, by its kind and name. Layout and comments have no part in it. */
export async function checkCodeJob(_input: null, { scenario: { rules } }: JobContext): Promise<Record<string, string>> {
  const { parseExpressionAt } = await import("acorn");
  const treeOf = (source: string): unknown => {
    try {
      return parseExpressionAt(`(${source})`, 0, { ecmaVersion: "latest", checkPrivateFields: false });
    } catch {
      // It is a method, or a bound or built-in function.
      return /\[native code\]/.test(source)
        ? source
        : parseExpressionAt(`({${source}})`, 0, { ecmaVersion: "latest", checkPrivateFields: false });
    }
  };
  const printOf = (check: object): string =>
    hashText(
      JSON.stringify(treeOf(String(originalOf(check))), (key, value) =>
        ["start", "end", "raw", "shorthand"].includes(key)
          ? undefined
          : typeof value === "bigint"
            ? String(value)
            : value,
      ),
    );
  const description = engineOf(rules)?.description;
  const entries = KINDS.flatMap((kind) =>
    Object.entries<object>(rules[kind] ?? {}).flatMap(([name, check]) => {
      // An engine's own check has only the adapter's code here, so the engine has to tell.
      const print = description?.[kind].includes(name) ? own(own(description.code, kind), name) : printOf(check);
      return print === undefined ? [] : [[`${kind} "${name}"`, print]];
    }),
  );
  return Object.fromEntries(entries);
}
