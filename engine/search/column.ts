type Numbers = Int32Array | Float64Array;

// A short column is copied when it grows. A long one reserves addresses once and grows in place, since an outgrown
// copy in shared memory is freed late.
const LONGEST_COPIED = 2 ** 16;
const LONGEST = 2 ** 31;

/** A typed array that grows. It lies in shared memory, so that threads read it without a copy. */
export class Column<Data extends Numbers> {
  data: Data;
  length = 0;

  constructor(
    private readonly Kind: {
      new (buffer: SharedArrayBuffer, offset: 0, length: number): Data;
      BYTES_PER_ELEMENT: number;
    },
    private readonly most: number,
  ) {
    this.data = new Kind(new SharedArrayBuffer(256 * Kind.BYTES_PER_ELEMENT), 0, 256);
  }

  push(value: number): void {
    if (this.length === this.data.length) this.grow();
    this.data[this.length++] = value;
  }

  values(): Data {
    return this.data.subarray(0, this.length) as Data;
  }

  private grow(): void {
    const { data, Kind } = this;
    const length = Math.max(this.length + 1, Math.min(this.length * 2, this.most));
    const bytes = length * Kind.BYTES_PER_ELEMENT;
    const old = data.buffer as SharedArrayBuffer;
    const isInPlace = old.growable && bytes <= old.maxByteLength;
    if (isInPlace) old.grow(bytes);
    // With its length given, a view of a growable buffer is as fast as any other.
    this.data = new Kind(isInPlace ? old : this.allocate(length), 0, length);
    if (!isInPlace) this.data.set(data);
  }

  private allocate(length: number): SharedArrayBuffer {
    const size = this.Kind.BYTES_PER_ELEMENT;
    if (length <= LONGEST_COPIED) return new SharedArrayBuffer(length * size);
    try {
      return new SharedArrayBuffer(length * size, { maxByteLength: Math.min(this.most, LONGEST) * size });
    } catch {
      // The process may have a limit on its address space.
      return new SharedArrayBuffer(length * size);
    }
  }
}

export type Ints = Column<Int32Array>;
export type Floats = Column<Float64Array>;

export const ints = (most = Infinity): Ints => new Column<Int32Array>(Int32Array, most);
export const floats = (): Floats => new Column<Float64Array>(Float64Array, Infinity);
