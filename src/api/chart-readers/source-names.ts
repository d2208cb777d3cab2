import { createOptionError } from '../../core/diagnostics.js';
import { msg } from '../../core/message.js';
import { getSourcePath, type Source } from '../../io/source.js';
import { createRunNames } from '../run-names.js';

/** One distinct name for each source: `runNames`, or else the shortest part of its path. */
export function getSourceNames(files: readonly Source[], runNames: readonly string[] | undefined): readonly string[] {
  const names =
    runNames ??
    createRunNames(
      files.map((file) => getSourcePath(file) ?? '-'),
      '/',
    );
  if (names.length === files.length && new Set(names).size === files.length) return names;
  throw createOptionError(msg`{runNames} must be ${files.length} different names; give one for each file`);
}
