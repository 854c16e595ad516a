import crypto from "node:crypto";
import { syncBuiltinESMExports } from "node:module";
import { randomAt } from "./generator.js";

/** What stands in for the machine's randomness and clock. */
export interface Luck {
  draw(position: number): number;
  now: number;
  /** If it comes from one. */
  seed?: number;
}

/** The one generator that the rules of this thread draw from. */
export const randomness = {
  luck: undefined as Luck | undefined,
  position: 0,
  /** For seeded rules: the own seed of the line that is being started, and the hash of the label that is being played. */
  lineSeed: undefined as number | undefined,
  label: 0,
  /** Calls for randomness or the time, fixed or not. */
  calls: 0,
  onCall: undefined as ((source: string) => void) | undefined,
};

// Positions from here on are 2^32 streams, for the steps of lines that have their own luck.
const STREAMS = 2 ** 52;
const STREAM_LENGTH = 2 ** 20;
const FIXED_TIME = Date.UTC(2020, 0, 1);

export function seededLuck(seed: number): Luck {
  const draw = (position: number): number =>
    position < STREAMS
      ? randomAt(seed, position)
      : randomAt(Math.floor(position / STREAM_LENGTH) >>> 0, position % STREAM_LENGTH);
  return { draw, now: FIXED_TIME, seed };
}

/** Does work that draws from `roll`, unseen by the game's own luck. Its clock ticks at each reading, so a wait ends. */
export function withOwnLuck<Result>(roll: () => number, run: () => Result): Result {
  const { position, calls } = randomness;
  let ticks = 0;
  const luck = {
    draw: roll,
    get now() {
      return FIXED_TIME + ticks++;
    },
  };
  try {
    return withLuck(luck, run);
  } finally {
    Object.assign(randomness, { position, calls });
  }
}

/** Where the draws of one stream begin. They do not depend on the scenario's seed. */
export function streamPosition(stream: number): number {
  return STREAMS + stream * STREAM_LENGTH;
}

export function withLuck<Result>(luck: Luck | undefined, run: () => Result): Result {
  const before = randomness.luck;
  randomness.luck = luck;
  try {
    return run();
  } finally {
    randomness.luck = before;
  }
}

/** Milliseconds on a clock that stays real. */
export const realTime: () => number = performance.now.bind(performance);

function luckFor(source: string): Luck | undefined {
  randomness.calls++;
  randomness.onCall?.(source);
  return randomness.luck;
}

const draw = (luck: Luck): number => luck.draw(randomness.position++);

function fill<View extends ArrayBufferView>(luck: Luck, view: View): View {
  const bytes = new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
  for (let index = 0; index < bytes.length; index++) bytes[index] = draw(luck) * 256;
  return view;
}

function fillPart(luck: Luck, target: Uint8Array | ArrayBuffer, offset = 0, size?: number): unknown {
  const view = ArrayBuffer.isView(target) ? target : new Uint8Array(target);
  fill(luck, view.subarray(offset, size === undefined ? undefined : offset + size));
  return target;
}

function integer(luck: Luck, first: number, second?: number): number {
  const [min, max] = second === undefined ? [0, first] : [first, second];
  return min + Math.floor(draw(luck) * (max - min));
}

function uuid(luck: Luck): string {
  const hex = fill(luck, Buffer.alloc(16)).toString("hex");
  return hex.replace(/^(.{8})(.{4}).(.{3}).(.{3})/, "$1-$2-4$3-8$4-");
}

let isInstalled = false;

/** Routes randomness and the clock through `randomness`. Returns a function that undoes it. */
export function interceptRandomness(): () => void {
  if (isInstalled) return () => {};
  isInstalled = true;
  const undo: (() => void)[] = [];
  const replace = (owner: object, name: string, value: unknown): void => {
    const original = Object.getOwnPropertyDescriptor(owner, name);
    Object.defineProperty(owner, name, { value, configurable: true, writable: true });
    undo.push(() => (original ? Object.defineProperty(owner, name, original) : Reflect.deleteProperty(owner, name)));
  };
  const route = (owner: object, source: string, fixed: (luck: Luck, ...args: never[]) => unknown): void => {
    const name = source.split(".")[1];
    const native = Reflect.get(owner, name);
    replace(owner, name, (...args: never[]) => {
      const luck = typeof args.at(-1) === "function" ? undefined : luckFor(source);
      return luck ? fixed(luck, ...args) : native.apply(owner, args);
    });
  };
  route(Math, "Math.random", draw);
  route(Date, "Date.now", (luck) => luck.now);
  route(performance, "performance.now", (luck) => luck.now - FIXED_TIME);
  route(crypto, "crypto.randomInt", integer);
  route(crypto, "crypto.randomUUID", uuid);
  route(crypto, "crypto.randomBytes", (luck, size: number) => fill(luck, Buffer.alloc(size)));
  route(crypto, "crypto.randomFillSync", fillPart);
  route(crypto.webcrypto, "crypto.randomUUID", uuid);
  route(crypto.webcrypto, "crypto.getRandomValues", (luck, view: ArrayBufferView) => fill(luck, view));
  const FixedDate = new Proxy(Date, {
    construct: (target, args, newTarget) => {
      const luck = args.length === 0 ? luckFor("new Date") : undefined;
      return Reflect.construct(target, luck ? [luck.now] : args, newTarget);
    },
    apply: () => String(new Date()),
  });
  // Deep-copying code often asks whether `value.constructor === Date`.
  replace(Date.prototype, "constructor", FixedDate);
  replace(globalThis, "Date", FixedDate);
  syncBuiltinESMExports();
  return () => {
    for (const restore of undo) restore();
    syncBuiltinESMExports();
    isInstalled = false;
  };
}
