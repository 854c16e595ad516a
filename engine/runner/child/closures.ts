import type { Runtime } from "node:inspector";
import { Session } from "node:inspector";
import { ask } from "../../coverage/inspect.js";

/** What a function holds out of sight, as V8's inspector shows it. */
export interface Closure {
  /** Of the script that it was written in. Empty for a built-in or a bound function. */
  url: string;
  /** Copies of the variables that it can reach, innermost first. */
  scopes: { isModule: boolean; variables: object }[];
  /** The target, `this` and arguments of a bound function. */
  bound: unknown[];
}

const SLOT = "rulegate.inspected";
const GROUP = "closures";

/** Looks into the functions of the scripts that were loaded before it was made. */
export class Closures {
  private readonly session = new Session();
  private readonly urls = new Map<string, string>();

  constructor() {
    const { session, urls } = this;
    session.connect();
    session.on("Debugger.scriptParsed", ({ params }) => urls.set(params.scriptId, params.url));
    ask(session, "Debugger.enable");
    ask(session, "Debugger.disable");
  }

  of(target: object): Closure {
    const { session } = this;
    const slot = Symbol.for(SLOT);
    Reflect.set(globalThis, slot, target);
    const expression = `globalThis[Symbol.for("${SLOT}")]`;
    const { objectId } = ask<Runtime.EvaluateReturnType>(session, "Runtime.evaluate", {
      expression,
      objectGroup: GROUP,
    }).result;
    const { internalProperties = [] } = ask<Runtime.GetPropertiesReturnType>(session, "Runtime.getProperties", {
      objectId,
      ownProperties: true,
    });
    const remote = (name: string): Runtime.RemoteObject | undefined =>
      internalProperties.find((part) => part.name === `[[${name}]]`)?.value;
    const local = (name: string): unknown => {
      const objectId = remote(name)?.objectId;
      if (!objectId) return undefined;
      ask(session, "Runtime.callFunctionOn", {
        objectId,
        functionDeclaration: `function () { ${expression} = this; }`,
      });
      return Reflect.get(globalThis, slot);
    };
    const scopes = Array.from((local("Scopes") ?? []) as { description: string; object: object }[])
      .filter(({ description }) => !/^(Global|Script)$/.test(description))
      .map(({ description, object }) => ({ isModule: description === "Module", variables: object }));
    const bound = ["TargetFunction", "BoundThis", "BoundArgs"].map(local);
    const scriptId = remote("FunctionLocation")?.value?.scriptId;
    ask(session, "Runtime.releaseObjectGroup", { objectGroup: GROUP });
    Reflect.deleteProperty(globalThis, slot);
    // Code without a URL was made by `eval`, and counts as the project's.
    return { url: scriptId === undefined ? "" : this.urls.get(scriptId) || "file:", scopes, bound };
  }

  close(): void {
    this.session.disconnect();
  }
}
