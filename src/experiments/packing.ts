/**
 * Plain data with typed arrays, as bytes: the length of a JSON text (4 bytes), the text, then each array's bytes, all
 * little-endian and at multiples of 8. In the text an array is `{"$array": [type, offset, length]}`, and a number that
 * JSON lacks is `{"$number": "NaN"}`. Checkpoints and shards are stored in this form, so it may only be extended.
 */
const ARRAY_TYPES = {
  Float64Array,
  Float32Array,
  Int32Array,
  Uint32Array,
  Int16Array,
  Uint16Array,
  Int8Array,
  Uint8Array,
};
const arrayTypes = new Map(Object.entries(ARRAY_TYPES));

const aligned = (bytes: number) => Math.ceil(bytes / 8) * 8;

export function pack(data: unknown): Uint8Array<ArrayBuffer> {
  const arrays: { offset: number; bytes: Uint8Array }[] = [];
  let size = 0;
  function replace(key: string, value: unknown): unknown {
    if (typeof value === "number") {
      if (Object.is(value, -0)) return { $number: "-0" };
      return Number.isFinite(value) ? value : { $number: String(value) };
    }
    if (!ArrayBuffer.isView(value)) return value;
    for (const [type, View] of arrayTypes) {
      if (!(value instanceof View)) continue;
      const offset = size;
      arrays.push({ offset, bytes: new Uint8Array(value.buffer, value.byteOffset, value.byteLength) });
      size += aligned(value.byteLength);
      return { $array: [type, offset, value.length] };
    }
    throw new TypeError(`"${key}" holds an array that cannot be packed.`);
  }
  const text = new TextEncoder().encode(JSON.stringify(data, replace));
  const start = aligned(4 + text.length);
  const packed = new Uint8Array(start + size);
  new DataView(packed.buffer).setUint32(0, text.length, true);
  packed.set(text, 4);
  for (const { offset, bytes } of arrays) packed.set(bytes, start + offset);
  return packed;
}

/** The arrays are views into `packed`. Throws if the bytes were not made by `pack`. */
export function unpack<Data>(packed: Uint8Array): Data {
  const { buffer, byteOffset } = packed;
  const isAlone = buffer instanceof ArrayBuffer && byteOffset === 0 && buffer.byteLength === packed.length;
  const bytes = isAlone ? buffer : new Uint8Array(packed).buffer;
  const length = new DataView(bytes).getUint32(0, true);
  const start = aligned(4 + length);
  return JSON.parse(new TextDecoder().decode(new Uint8Array(bytes, 4, length)), (_, value) => {
    if (typeof value?.$number === "string") return Number(value.$number);
    const View = Array.isArray(value?.$array) ? arrayTypes.get(value.$array[0]) : undefined;
    return View ? new View(bytes, start + value.$array[1], value.$array[2]) : value;
  });
}
