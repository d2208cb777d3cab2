/** The `subjects` of samples, from each sample's subject id. */
export function createSubjects(sampleIds) {
  const ids = [...new Set(sampleIds.map(String))];
  return { ids, indices: Uint32Array.from(sampleIds, (id) => ids.indexOf(String(id))) };
}
