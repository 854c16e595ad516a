import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { pathToFileURL } from "node:url";
import { cachedDataVersionTag } from "node:v8";
import vm from "node:vm";
import { isProjectFile } from "../../coverage/project-files.js";
import { isModuleFolder } from "../../project/locate.js";
import { randomness, withLuck } from "../../rules/randomness.js";
import { cached } from "./cache.js";
import { isTypeScript } from "./resolve.js";
import { noteSourceMap } from "./stacks.js";
import { type Format, IMPORT_META, type Imports, importsIn, transform } from "./transform.js";
import type { Tsconfig } from "./tsconfig.js";

/** A file as V8 takes it. */
export interface Compiled {
  code: string;
  /** Bytecode, which spares V8 the parsing. */
  cachedData?: Buffer;
  /** Only if it was written as an ES module or in TypeScript, and is now CommonJS. */
  imports?: Imports;
}

const COMMONJS_PARAMETERS = ["exports", "require", "module", "__filename", "__dirname"];

export const parametersOf = ({ imports }: Compiled): string[] =>
  imports ? ["exports", "require", "module", IMPORT_META] : COMMONJS_PARAMETERS;

/** Below this, parsing is as quick as reading bytecode from the cache. */
const WORTH_BYTECODE = 20_000;
const MAY_BE_MODULE = /(^|[;}/])[ \t]*(import( [\w$]|\s*[{*"'])|export( \w|\s*[{*]))|\bimport\.meta\b/m;

/** Compiles each file once, however often it is evaluated. */
export class Compiler {
  private readonly compiled = new Map<string, Compiled>();
  private readonly formats = new Map<string, Format>();
  private readonly moduleFolders = new Map<string, boolean>();

  readonly hasModuleConfig: boolean;

  constructor(
    configPath: string,
    private readonly tsconfig: Tsconfig,
    /** V8 counts the branches only of code that it compiles itself. */
    private readonly usesBytecode: boolean,
  ) {
    this.hasModuleConfig = this.declaredFormatOf(configPath) === "module";
  }

  /** As its name and its package.json declare. */
  private declaredFormatOf(path: string): Format {
    if (/\.[cm][jt]s$/.test(path)) return /\.m.s$/.test(path) ? "module" : "commonjs";
    const folder = dirname(path);
    if (!this.moduleFolders.has(folder)) this.moduleFolders.set(folder, isModuleFolder(folder));
    return this.moduleFolders.get(folder) ? "module" : "commonjs";
  }

  /**
   * Like Node, this tells a `.js` file that is declared as neither by its syntax. Under a CommonJS config, or with
   * `allowJs`, the project's own stay CommonJS, as a bundler or `tsc` would have them: they may use `require` beside `import`.
   */
  formatOf(path: string): Format {
    if (!this.formats.has(path)) this.formats.set(path, this.findFormat(path));
    return this.formats.get(path) as Format;
  }

  private findFormat(path: string): Format {
    const declared = this.declaredFormatOf(path);
    if (!path.endsWith(".js")) return declared;
    const isInstalled = !isProjectFile(pathToFileURL(path).href);
    if (declared === "module") return isInstalled && isMisdeclared(path, this.hasModuleConfig) ? "commonjs" : "module";
    const followsNode = isInstalled || (this.hasModuleConfig && !this.tsconfig.allowsJs);
    return followsNode && this.isConverted(path) ? "module" : "commonjs";
  }

  /** Whether a converted file is an ES module in the game that ships, where only `tsc` is taken to convert. */
  shipsAsModule(path: string): boolean {
    return this.formatOf(path) === "module" || (/\.jsx?$/.test(path) && !this.tsconfig.allowsJs);
  }

  /** Whether a file has to be compiled to run as CommonJS. */
  isConverted(path: string): boolean {
    return this.compile(path, "commonjs").imports !== undefined;
  }

  /** One that awaits at its top level cannot be. */
  canConvert(path: string): boolean {
    try {
      this.compile(path, "commonjs");
      return true;
    } catch {
      return false;
    }
  }

  compile(path: string, format: Format): Compiled {
    const key = `${format} ${path}`;
    if (!this.compiled.has(key))
      this.compiled.set(
        key,
        unseenByRules(() => this.read(path, format)),
      );
    return this.compiled.get(key) as Compiled;
  }

  private read(path: string, format: Format): Compiled {
    const source = readFileSync(path, "utf8").replace(/^\uFEFF/, "");
    const isPlain = !isTypeScript(path) && !path.endsWith(".jsx") && (format === "module" || isCommonJs(source));
    const code = isPlain ? source : transform(path, source, format, this.optionsFor(path, source));
    noteSourceMap(path, code);
    const imports = !isPlain && format === "commonjs" ? importsIn(code) : undefined;
    return { code, imports, cachedData: this.bytecodeOf(path, { code, imports }, format) };
  }

  /** An ES module is strict, also where it runs as CommonJS. Otherwise a write to a frozen object would not throw. */
  private optionsFor(path: string, source: string): object {
    return { ...this.tsconfig.compilerOptionsFor(path), ...(MAY_BE_MODULE.test(source) && { alwaysStrict: true }) };
  }

  private bytecodeOf(path: string, compiled: Compiled, format: Format): Buffer | undefined {
    const { code } = compiled;
    // In some versions of Node, code from bytecode cannot say who is asking for an `import()`.
    if (!this.usesBytecode || code.length < WORTH_BYTECODE || /\bimport\s*\(/.test(code)) return undefined;
    const make = (): Buffer =>
      format === "module"
        ? (new vm.SourceTextModule(code, { identifier: path }) as unknown as vm.Script).createCachedData()
        : (vm.compileFunction(code, parametersOf(compiled), { filename: path, produceCachedData: true })
            .cachedData as Buffer);
    const engine = [process.version, process.arch, String(cachedDataVersionTag())];
    return cached([...engine, format, parametersOf(compiled).join(), path, code], make);
  }

  /** Hands a file's code to V8. If that refuses it, esbuild is asked for the place, which V8 keeps to itself. */
  instantiate<Result>(path: string, format: Format, use: (compiled: Compiled) => Result): Result {
    try {
      return use(this.compile(path, format));
    } catch (error) {
      if (error instanceof SyntaxError) unseenByRules(() => transform(path, readFileSync(path, "utf8"), format));
      throw error;
    }
  }
}

/** Some packages with `"type": "module"` have their build for `require` in `.js` files, which a bundler takes. */
function isMisdeclared(path: string, followsNode: boolean): boolean {
  const source = readFileSync(path, "utf8");
  // One that also works without `exports` is an ES module to Node, and sets a global.
  if (followsNode && /\btypeof exports\b/.test(source)) return false;
  return /\bexports\b/.test(source) && isCommonJs(source);
}

function isCommonJs(source: string): boolean {
  try {
    if (MAY_BE_MODULE.test(source)) vm.compileFunction(source, COMMONJS_PARAMETERS);
    return true;
  } catch {
    return false;
  }
}

/** Whether the compiler has work to do must make no difference to the luck that the rules get. */
function unseenByRules<Result>(work: () => Result): Result {
  const { calls, onCall } = randomness;
  randomness.onCall = undefined;
  try {
    return withLuck(undefined, work);
  } finally {
    Object.assign(randomness, { calls, onCall });
  }
}
