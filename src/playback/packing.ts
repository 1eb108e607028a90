/** Plain data with typed arrays in it, to bytes and back. An array that is used several times is stored once. */
import type { Column } from "./scene.ts";

const KINDS = [Float64Array, Float32Array, Int32Array, Uint8Array];
const HEADER_BYTES = 8;

/** The layout is the offset of the JSON text, then the arrays on multiples of 8, then that text. */
export function pack(data: unknown): Uint8Array {
  const offsets = new Map<Column, number>();
  let end = HEADER_BYTES;
  const json = JSON.stringify(data, (_, value) => {
    const kind = KINDS.findIndex((Kind) => value instanceof Kind);
    if (kind < 0) return value;
    if (!offsets.has(value)) {
      offsets.set(value, end);
      end += 8 * Math.ceil(value.byteLength / 8);
    }
    return { packedArray: [kind, offsets.get(value), value.length] };
  });
  const text = new TextEncoder().encode(json);
  const bytes = new Uint8Array(end + text.length);
  new DataView(bytes.buffer).setUint32(0, end);
  for (const [array, at] of offsets) bytes.set(new Uint8Array(array.buffer, array.byteOffset, array.byteLength), at);
  bytes.set(text, end);
  return bytes;
}

export function unpack<Data>(buffer: ArrayBuffer): Data {
  const text = new TextDecoder().decode(new Uint8Array(buffer, new DataView(buffer).getUint32(0)));
  return JSON.parse(text, (_, value) => {
    if (!Array.isArray(value?.packedArray)) return value;
    const [kind, offset, length] = value.packedArray;
    const Kind: new (buffer: ArrayBuffer, offset: number, length: number) => Column = KINDS[kind];
    return new Kind(buffer, offset, length);
  });
}
