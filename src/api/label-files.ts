// For the command, whose flags may name a file of labels or names.
export { readLabelFile, readNames } from '../dataset/names-file.js';
