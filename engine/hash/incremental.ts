import { isObject } from "../util/data.js";
import { WHOLE_VIEW } from "../util/fields.js";
import { digest, mix } from "./digest.js";
import {
  endList,
  endRecord,
  hash,
  hashItem,
  hashName,
  hashPart,
  isList,
  isRecord,
  nameField,
  passUp,
  startHash,
} from "./hash.js";

/** Whether a view's top level is named fields, as that of a class instance is. */
function hasFields(value: unknown): value is Record<string, unknown> {
  if (!isObject(value) || Array.isArray(value) || ArrayBuffer.isView(value)) return false;
  return !(value instanceof Map || value instanceof Set) && Object.keys(value).length > 0;
}

const LONGEST_KEPT_LIST = 4096;

/** A top-level field of the parent's view. */
class Field {
  name = "";
  private nameHigh = 0;
  private nameLow = 0;
  /** The hash of its value alone. */
  high = 0;
  low = 0;
  value: unknown = undefined;
  /** Its term of the view's sum. */
  termHigh = 0;
  termLow = 0;
  /** If the value is a list: the list, and two words for each item's term. */
  private list: unknown[] | undefined = undefined;
  private itemTerms = new Int32Array(32);

  constructor() {
    this.rename(WHOLE_VIEW);
  }

  private rename(name: string): void {
    hashName(name);
    this.name = name;
    this.nameHigh = digest[0];
    this.nameLow = digest[1];
  }

  /** Like `nameField`, with this field's name. */
  addName(): void {
    mix(digest[0] ^ this.nameHigh, digest[1] ^ this.nameLow);
  }

  /** Like `hashPart`, and remembers the value. */
  take(name: string, value: unknown, depth: number): void {
    if (name !== this.name) this.rename(name);
    this.value = value;
    this.list = isList(value) && value.length <= LONGEST_KEPT_LIST ? value : undefined;
    if (this.list === undefined) hashPart(value, depth);
    else this.takeItems(this.list, depth + 1);
  }

  private takeItems(list: unknown[], depth: number): void {
    if (this.itemTerms.length < list.length * 2) this.itemTerms = new Int32Array(list.length * 4);
    const { itemTerms } = this;
    let high = 0;
    let low = 0;
    for (let index = 0; index < list.length; index++) {
      hashItem(list, index, depth);
      itemTerms[index * 2] = digest[0];
      itemTerms[index * 2 + 1] = digest[1];
      high = (high + digest[0]) | 0;
      low = (low + digest[1]) | 0;
    }
    endList(high, low, list.length);
  }

  /** Like `hashPart`, for a value that is likely to share items with this one. */
  hashNear(value: unknown, depth: number): void {
    const { list, itemTerms } = this;
    if (list === undefined || !isList(value) || value.length > LONGEST_KEPT_LIST) {
      hashPart(value, depth);
      return;
    }
    let high = 0;
    let low = 0;
    for (let index = 0; index < value.length; index++) {
      if (index < list.length && value[index] === list[index]) {
        high = (high + itemTerms[index * 2]) | 0;
        low = (low + itemTerms[index * 2 + 1]) | 0;
      } else {
        hashItem(value, index, depth + 1);
        high = (high + digest[0]) | 0;
        low = (low + digest[1]) | 0;
      }
    }
    endList(high, low, value.length);
  }
}

/**
 * One state's view, hashed field by field. The views of its children share most fields and list items with it, and those
 * that are `===` are not hashed again. Both methods give exactly what `hash` gives.
 */
export class ParentView {
  size = 0;
  /** Reused, so read only `size` of them. */
  readonly fields: Field[] = [new Field()];
  private shape: "record" | "list" | "other" = "other";

  hashParent(view: unknown): void {
    this.shape = isRecord(view) ? "record" : isList(view) ? "list" : "other";
    if (this.shape === "record") this.hashFields(view as Record<string, unknown>);
    else if (hasFields(view)) {
      this.hashFields({ ...view });
      hash(view);
    } else {
      const [whole] = this.fields;
      startHash();
      whole.take(WHOLE_VIEW, view, 0);
      mix(digest[0], digest[1]);
      whole.high = digest[0];
      whole.low = digest[1];
      this.size = 1;
    }
  }

  private hashFields(view: Record<string, unknown>): void {
    const { fields } = this;
    let high = 0;
    let low = 0;
    this.size = 0;
    startHash();
    for (const name in view) {
      if (this.size === fields.length) fields.push(new Field());
      const field = fields[this.size++];
      try {
        field.take(name, view[name], 1);
      } catch (error) {
        throw passUp(error, `.${name}`, view);
      }
      const valueHigh = digest[0];
      const valueLow = digest[1];
      field.addName();
      field.termHigh = digest[0];
      field.termLow = digest[1];
      high = (high + digest[0]) | 0;
      low = (low + digest[1]) | 0;
      mix(valueHigh, valueLow);
      field.high = digest[0];
      field.low = digest[1];
    }
    endRecord(high, low);
    mix(digest[0], digest[1]);
  }

  hashChild(view: unknown): void {
    if (this.shape === "record" && isRecord(view)) this.hashChildFields(view);
    else if (this.shape === "list") {
      startHash();
      this.fields[0].hashNear(view, 0);
      mix(digest[0], digest[1]);
    } else hash(view);
  }

  private hashChildFields(view: Record<string, unknown>): void {
    const { fields, size } = this;
    let high = 0;
    let low = 0;
    let index = 0;
    startHash();
    for (const name in view) {
      const value = view[name];
      const field = index < size && fields[index].name === name ? fields[index] : undefined;
      index++;
      if (field !== undefined && field.value === value) {
        high = (high + field.termHigh) | 0;
        low = (low + field.termLow) | 0;
        continue;
      }
      try {
        if (field === undefined) hashPart(value, 1);
        else field.hashNear(value, 1);
      } catch (error) {
        throw passUp(error, `.${name}`, view);
      }
      if (field === undefined) nameField(name);
      else field.addName();
      high = (high + digest[0]) | 0;
      low = (low + digest[1]) | 0;
    }
    endRecord(high, low);
    mix(digest[0], digest[1]);
  }
}
