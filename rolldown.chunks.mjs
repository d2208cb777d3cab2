import { relative, resolve } from 'node:path';

const READING_MODULES = ['src/api/read-inputs.ts', 'src/tasks/single-label/task.ts'];

/** The modules that each common use loads, by static or dynamic import. Their static imports are added to them. */
const ROOT_MODULES = {
  metrics: ['src/metrics/index.ts'],
  plot: [
    ...READING_MODULES,
    'src/cli/program.ts',
    'src/cli/commands/chart.ts',
    'src/api/chart-readers/runs.ts',
    'src/charts/matrix/matrix-chart.ts',
  ],
  report: [...READING_MODULES, 'src/cli/program.ts', 'src/cli/commands/evaluate.ts', 'src/api/evaluate-runs.ts'],
};

function collectStaticImports(roots, context) {
  const ids = new Set(roots.map((path) => resolve(path)));
  for (const id of ids) {
    for (const importedId of context.getModuleInfo(id)?.importedIds ?? []) ids.add(importedId);
  }
  return ids;
}

/**
 * Creates the function that names a module's chunk. Each file costs start-up time, so modules that the same uses load
 * share a chunk. No use loads the code of another, and the library loads none of the command's.
 */
export function createChunkNamer() {
  let modulesByUse;
  return (id, context) => {
    modulesByUse ??= Object.entries(ROOT_MODULES).map(([use, roots]) => [use, collectStaticImports(roots, context)]);
    const uses = modulesByUse.filter(([, ids]) => ids.has(id)).map(([use]) => use);
    const path = relative('.', id).replaceAll('\\', '/');
    if (uses.length === 0 || path === 'src/metrics/index.ts') return null;
    const isCommandCode = /^src\/cli\/|node_modules\/commander\//.test(path);
    return [...(isCommandCode ? ['cli'] : []), ...uses].join('-');
  };
}
