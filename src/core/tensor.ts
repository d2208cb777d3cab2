import { createInputError } from './diagnostics.js';
import { quoteValue } from './format-value.js';

/** Values in row-major order with their shape, which ONNX Runtime and Transformers.js call `dims`. */
export type Tensor<Value = unknown> = { readonly data: ArrayLike<Value> } & (
  | { readonly dims: readonly number[] }
  | { readonly shape: readonly number[] }
);

/** An n-dimensional array whose values may be in a file. */
export interface NdArray {
  /** For messages. */
  name: string;
  dims: readonly number[];
  floatBits?: 16 | 32;
  /** A range of the values, in row-major order. */
  readValues(start: number, end: number): ArrayLike<unknown>;
}

export function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value);
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !ArrayBuffer.isView(value);
}

export function isTensor(value: unknown): value is Tensor {
  const { data, dims, shape } = (value ?? {}) as Record<string, unknown>;
  return Array.isArray(dims ?? shape) && isList(data);
}

export function getDims(tensor: Tensor): readonly number[] {
  return 'dims' in tensor ? tensor.dims : tensor.shape;
}

export function countElements(dims: readonly number[]): number {
  return dims.reduce((product, size) => product * size, 1);
}

export function getFloatBits(values: unknown): NdArray['floatBits'] {
  if (values instanceof Float32Array) return 32;
  return values instanceof Float16Array ? 16 : undefined;
}

/** A view of a typed array, or a copy of part of an array. */
export function sliceList(values: ArrayLike<unknown>, start: number, end: number): ArrayLike<unknown> {
  return Array.isArray(values) ? values.slice(start, end) : (values as Uint8Array).subarray(start, end);
}

export function wrapTensor(name: string, tensor: Tensor): NdArray {
  const { data } = tensor;
  const dims = getDims(tensor);
  if (countElements(dims) !== data.length) {
    throw createInputError(`${name} has ${data.length} values, but its shape is ${quoteValue(dims)}; make them agree`);
  }
  return { name, dims, floatBits: getFloatBits(data), readValues: (start, end) => sliceList(data, start, end) };
}

/** The array with its axes in another order: axis `i` of the result is `axes[i]` of `array`. */
export function transposeArray(array: NdArray, axes: readonly number[]): NdArray {
  const dims = axes.map((axis) => array.dims[axis]);
  const strides = axes.map((axis) => countElements(array.dims.slice(axis + 1)));
  let source: ArrayLike<unknown> | undefined;
  const readValues = (start: number, end: number): ArrayLike<unknown> => {
    source ??= array.readValues(0, countElements(dims));
    const values = new (source.constructor as ArrayConstructor)<unknown>(end - start);
    for (let index = start; index < end; index++) {
      let offset = 0;
      for (let axis = dims.length - 1, remainder = index; axis >= 0; axis--) {
        offset += (remainder % dims[axis]) * strides[axis];
        remainder = Math.floor(remainder / dims[axis]);
      }
      values[index - start] = source[offset];
    }
    return values;
  };
  return { ...array, dims, readValues };
}
