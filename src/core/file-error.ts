import { ConfmatError } from './diagnostics.js';

const REASONS_BY_CODE: Record<string, string> = {
  ENOENT: 'no such file or directory; check the path',
  ENOTDIR: 'part of the path is not a directory; check the path',
  EEXIST: 'part of the path is not a directory; check the path',
  EISDIR: 'the path is a directory; name a file',
  ENAMETOOLONG: 'the name is too long; shorten it',
  EACCES: 'permission denied; check the file permissions',
  EPERM: 'permission denied; check the file permissions',
  EROFS: 'the file system is read-only; choose another path',
  ENOSPC: 'the disk is full; free some space',
  EDQUOT: 'the disk quota is exceeded; free some space',
  EFBIG: 'the file would exceed the file size limit; raise that limit',
};

/** A system error, with its remedy. */
export function createFileError(operation: 'read' | 'write', name: string, cause: unknown): ConfmatError {
  const { code = '', message } = cause as NodeJS.ErrnoException;
  return new ConfmatError('FILE_ERROR', `cannot ${operation} ${name}: ${REASONS_BY_CODE[code] ?? message}`, { cause });
}
