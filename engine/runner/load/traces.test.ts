import { expect, test } from "vitest";
import { watchTraces } from "./traces.js";

test.each<[string, () => object]>([
  ["performance", () => performance],
  ["crypto", () => crypto],
  ["the class of a lazy global", () => Object.getPrototypeOf(performance)],
  ["a lazy class", () => TextEncoder.prototype],
  ["a class of Intl", () => Intl.Collator.prototype],
  ["a list in process", () => process.argv],
  ["the iterators of maps", () => Object.getPrototypeOf(new Map().keys())],
  ["generators", () => Object.getPrototypeOf(function* () {}).prototype],
  ["a module that is not imported", () => process.getBuiltinModule("node:querystring")],
])("a trace on %s is noticed, and its mere use is none", (_what, ownerOf) => {
  const hasTraces = watchTraces();
  const owner = ownerOf();
  expect(hasTraces()).toBe(false);
  Reflect.set(owner, "kept", 1);
  const isNoticed = hasTraces();
  Reflect.deleteProperty(owner, "kept");
  expect(isNoticed).toBe(true);
});

test("a getter that is replaced is a trace", () => {
  const hasTraces = watchTraces();
  const old = Object.getOwnPropertyDescriptor(DataView.prototype, "byteOffset") as PropertyDescriptor;
  Object.defineProperty(DataView.prototype, "byteOffset", { get: () => 0 });
  const isNoticed = hasTraces();
  Object.defineProperty(DataView.prototype, "byteOffset", old);
  expect(isNoticed).toBe(true);
});
