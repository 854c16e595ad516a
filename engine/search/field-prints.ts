import { addHash, type Hash, hex } from "../hash/digest.js";
import type { ParentView } from "../hash/incremental.js";
import { sortedRecord } from "../util/data.js";
import { ABSENT, SeenTable } from "./table.js";

const MOST_VALUES = 1024;

interface Field {
  name: string;
  sum: Hash;
  values: SeenTable | undefined;
}

/** A field as it is sent between threads. */
export interface FieldData {
  name: string;
  sum: Hash;
  values: Int32Array | undefined;
}

export interface FieldPrint {
  /** Of the field's value in every state. It does not depend on the field's name. */
  fingerprint: string;
  /** Of the set of values that it takes, which stays the same when only the number of states moves. */
  range: string | null;
}

/** Fingerprints each top-level field of the view. */
export class FieldPrints {
  private readonly fields = new Map<string, Field>();
  private readonly latest: Field[] = [];

  count({ size, fields }: ParentView): void {
    for (let index = 0; index < size; index++) {
      const { name, high, low } = fields[index];
      let field = this.latest[index];
      if (field === undefined || field.name !== name) {
        field = this.named(name);
        this.latest[index] = field;
      }
      addHash(field.sum, high, low);
      if (field.values?.add(high, low) === ABSENT) field.values = undefined;
    }
  }

  data(): FieldData[] {
    return [...this.fields.values()].map(({ name, sum, values }) => ({ name, sum, values: values?.hashes.values() }));
  }

  absorb(others: readonly FieldData[]): void {
    for (const { name, sum, values } of others) {
      const field = this.named(name);
      addHash(field.sum, sum.high, sum.low);
      if (!values) field.values = undefined;
      for (let at = 0; values && at < values.length; at += 2) {
        if (field.values?.add(values[at], values[at + 1]) === ABSENT) field.values = undefined;
      }
    }
  }

  prints(): Record<string, FieldPrint> {
    return sortedRecord(
      this.data().map(({ name, sum, values }) => {
        const range = { high: 0, low: 0 };
        for (let at = 0; values && at < values.length; at += 2) addHash(range, values[at], values[at + 1]);
        return [name, { fingerprint: hex(sum), range: values ? hex(range) : null }];
      }),
    );
  }

  private named(name: string): Field {
    const field = this.fields.get(name) ?? { name, sum: { high: 0, low: 0 }, values: new SeenTable(MOST_VALUES) };
    this.fields.set(name, field);
    return field;
  }
}
