import { join } from 'node:path';
import { generateFile, timePythonProcess } from './measure.mjs';

const SCRIPT = 'tasks.py';

/** Each task as a whole command: at the size of its target, against its Python peer; and at a tenth of that size. */
export function listTaskWorkloads(directory, { timeCommand }) {
  const generateData = (job, sizeName, size) => {
    const path = join(directory, `${job}-${size}`);
    generateFile(job, { directory: path, [sizeName]: size }, SCRIPT);
    return path;
  };
  const defineBoxes = (images, times) => {
    const path = generateData('write_boxes', 'images', images);
    return {
      ours: timeCommand(3, 'report', join(path, 'results.json'), '--true-file', join(path, 'instances.json')),
      peers: [['pycocotools', times, timePythonProcess(1, 'evaluate_boxes', { directory: path }, SCRIPT)]],
    };
  };
  const defineMasks = (images, times) => {
    const path = generateData('write_masks', 'images', images);
    const flags = ['--task', 'segmentation', '--true', join(path, 'true'), '--pred', join(path, 'pred')];
    return {
      ours: timeCommand(3, 'report', ...flags),
      peers: [
        ['Pillow with numpy.bincount', times, timePythonProcess(3, 'evaluate_masks', { directory: path }, SCRIPT)],
      ],
    };
  };
  const defineTags = (tags, fileName, times) => {
    const path = join(generateData('write_tags', 'tags', tags), fileName);
    return {
      ours: timeCommand(3, 'report', path, '--task', 'spans'),
      peers: [['seqeval', times, timePythonProcess(1, 'evaluate_tags', { path }, SCRIPT)]],
    };
  };
  return {
    'confmat report, 500 images with 100 detections each': () => defineBoxes(500),
    'confmat report, 5,000 images with 100 detections each': () => defineBoxes(5000, 15),
    'confmat report, 50 masks of 1024 × 512': () => defineMasks(50),
    'confmat report, 500 masks of 1024 × 512': () => defineMasks(500, 2),
    'confmat report, 100,000 tags of JSON Lines': () => defineTags(1e5, 'tags.jsonl'),
    'confmat report, 1 million tags of JSON Lines': () => defineTags(1e6, 'tags.jsonl', 10),
    'confmat report, 1 million tags of CoNLL columns': () => defineTags(1e6, 'tags.conll', 10),
  };
}
