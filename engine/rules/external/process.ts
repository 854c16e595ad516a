import { spawnSync } from "node:child_process";
import { delimiter, dirname } from "node:path";
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from "node:worker_threads";
import { LIMITS } from "../../util/limits.js";
import { packagePath } from "../../util/package.js";
import { clipped, grouped } from "../../util/text.js";
import { Halt } from "../misbehaviour.js";
import { realTime } from "../randomness.js";
import { killTree } from "./kill.js";

// Play is synchronous, and pipes are not. So a thread holds the process, and this one sleeps until it passes something on.
const RELAY = `
  const { command: [program, ...args], options, port, signal, from } = require("node:worker_threads").workerData;
  const tell = (kind, text) => { port.postMessage([kind, text]); Atomics.add(signal, 0, 1); Atomics.notify(signal, 0); };
  process.on("uncaughtException", (error) => tell("failure", error.code ?? error.message));
  const child = require("node:module").createRequire(from)("cross-spawn")(program, args, options);
  Atomics.store(signal, 1, child.pid ?? 0);
  child.on("error", (error) => tell("failure", error.code ?? error.message));
  child.stdin.on("error", () => {});
  child.stdout.setEncoding("utf8").on("data", (text) => tell("out", text));
  child.stderr.setEncoding("utf8").on("data", (text) => tell("err", text));
  child.on("exit", (code, signalName) => {
    Atomics.store(signal, 1, 0);
    const end = () => { tell("exit", signalName ?? "exit code " + code); port.close(); process.exit(); };
    child.on("close", end);
    setTimeout(end, 300);
  });
  port.on("message", (text) => (text === null ? child.kill("SIGKILL") : child.stdin.write(text)));`;

const [TAIL_CHARACTERS, TAIL_LINES] = [2000, 15];
const FLUSH =
  "Flush the output after each reply, and give each reply a line of its own. If the engine is just slow, raise `timeoutSeconds`.";

export interface Command {
  words: readonly string[];
  cwd: string;
  /** For the luck that it takes as it loads. */
  seed: number;
}

/**
 * Node carries its own locales, but other programs warn of one that is not installed. Python would order its sets at
 * random, leave caches in the project, and on Windows print in a code page that lacks most characters.
 */
export function environment(): NodeJS.ProcessEnv {
  return {
    ...process.env,
    LC_ALL: "C.UTF-8",
    PYTHONHASHSEED: "0",
    PYTHONDONTWRITEBYTECODE: "1",
    PYTHONUTF8: "1",
    PYTHONIOENCODING: "utf-8",
  };
}

/** On Windows, `python3` is missing or is a stub that opens the Store, so the first name that answers stands in for it. */
export function programFor(words: readonly string[], platform = process.platform): readonly string[] {
  if (platform !== "win32" || words[0] !== "python3") return words;
  const isPython = (name: string): boolean => spawnSync(name, ["--version"], { windowsHide: true }).status === 0;
  return [["python", "py"].find(isPython) ?? words[0], ...words.slice(1)];
}

/** Python runs the first sitecustomize.py on its path before the engine. */
function engineEnvironment({ seed }: Command): NodeJS.ProcessEnv {
  const { RULEGATE_SEEDED_BY: _outer, ...env } = environment();
  const startup = packagePath("clients/python/startup/sitecustomize.py");
  const PYTHONPATH = [dirname(startup), env.PYTHONPATH || []].flat().join(delimiter);
  return { ...env, PYTHONPATH, RULEGATE_STARTUP: startup, RULEGATE_SEED: String(seed) };
}

export function tailOf(output: string): string {
  return output.slice(-TAIL_CHARACTERS).trimEnd().split(/\r?\n/).slice(-TAIL_LINES).join("\n");
}

export function startFailure([program]: readonly string[], code: string): string {
  const why = code === "ENOENT" ? "there is no such program" : code === "EACCES" ? "it is not executable" : code;
  return `"${program}" could not be started: ${why}`;
}

/** An engine's process, as lines that go in and lines that come out. */
export class EngineProcess {
  /** Whether it is being waited for. If that was interrupted, its replies no longer match the requests. */
  isAwaited = false;
  private readonly port: MessagePort;
  /** How many messages were passed on, and the process's id while it runs. */
  private readonly signal = new Int32Array(new SharedArrayBuffer(8));
  private lines: string[] = [];
  private taken = 0;
  private partial = "";
  private output = "";
  private end: Halt | undefined;

  constructor(private readonly command: Command) {
    const { port1, port2 } = new MessageChannel();
    const options = { cwd: command.cwd, env: engineEnvironment(command), windowsHide: true };
    const workerData = {
      command: programFor(command.words),
      options,
      port: port2,
      signal: this.signal,
      from: import.meta.url,
    };
    new Worker(RELAY, { eval: true, workerData, transferList: [port2], execArgv: [], env: {} }).unref();
    this.port = port1;
    process.on("exit", this.kill);
  }

  send(requests: string): void {
    this.port.postMessage(requests);
  }

  /** The next line that begins with `{`. It throws a Halt if none comes. */
  receive(seconds: number): string {
    if (this.taken < this.lines.length) return this.lines[this.taken++];
    [this.lines, this.taken, this.isAwaited] = [[], 0, true];
    const deadline = realTime() + seconds * 1000;
    while (this.lines.length === 0) {
      if (this.end) throw this.end;
      if (realTime() > deadline)
        throw this.silence(`the engine did not answer within ${grouped(Number(seconds.toFixed(1)))} s`);
      const passed = Atomics.load(this.signal, 0);
      const received = receiveMessageOnPort(this.port);
      if (received) this.take(...(received.message as [string, string]));
      else Atomics.wait(this.signal, 0, passed, deadline - realTime());
    }
    this.isAwaited = false;
    return this.lines[this.taken++];
  }

  silence(reason: string): Halt {
    const unended = this.partial === "" ? "" : `, and left a line without its end: ${clipped(this.partial, 80)}`;
    return new Halt("timeout", reason + unended, tailOf(this.output), `If it hangs, mend its loop. ${FLUSH}`);
  }

  /** For a line that is no proper reply. What the engine wrote beside it may be a moment behind. */
  refusal(reason: string): Halt {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
    for (let next = receiveMessageOnPort(this.port); next; next = receiveMessageOnPort(this.port))
      if (next.message[0] === "err") this.take("err", next.message[1]);
    return new Halt("protocol", reason, tailOf(this.output));
  }

  close(): void {
    this.kill();
    this.port.postMessage(null);
    process.off("exit", this.kill);
  }

  private readonly kill = (): void => {
    const pid = Atomics.exchange(this.signal, 1, 0);
    try {
      // Elsewhere its children are in this process's group, and end with that.
      if (pid > 0 && process.platform === "win32") killTree(pid);
      else if (pid > 0) process.kill(pid, "SIGKILL");
    } catch {
      // It has just ended.
    }
  };

  private take(kind: string, text: string): void {
    if (kind === "out") this.read(text);
    else if (kind === "err") this.note(text);
    else if (kind === "exit")
      this.end = new Halt(
        "crash",
        `the engine ended with ${text}`,
        tailOf(this.output),
        "Mend the error that it shows.",
      );
    else
      this.end = new Halt(
        "crash",
        startFailure(this.command.words, text),
        "",
        "The command starts in the config's folder, without a shell.",
      );
  }

  private read(text: string): void {
    const lines = text.split("\n");
    lines[0] = this.partial + lines[0];
    if (lines[0].length > LIMITS.replyBytes)
      throw this.refusal(`the engine wrote a line of more than ${LIMITS.replyBytes / 2 ** 20} MiB`);
    this.partial = lines.pop() as string;
    for (const line of lines) {
      if (line[0] === "{") this.lines.push(line);
      // Windows programs may begin with a byte order mark.
      else if (line.startsWith("\uFEFF{")) this.lines.push(line.slice(1));
      else this.note(`${line}\n`);
    }
  }

  private note(text: string): void {
    this.output = (this.output + text).slice(-TAIL_CHARACTERS);
  }
}
