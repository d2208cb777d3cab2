export function sumValues(values: Float64Array): number {
  let sum = 0;
  for (let i = 0, { length } = values; i < length; i++) sum += values[i];
  return sum;
}

export function sumWeighted(values: Float64Array, weights: Float64Array): number {
  let sum = 0;
  for (let i = 0, { length } = weights; i < length; i++) sum += weights[i] * values[i];
  return sum;
}
