import { expect, test } from 'vitest';
import { isReportOutput } from '../../src/report/recognize-output.js';

test.each([
  'class         precision  recall      f1  specificity  jaccard  support   tp   fp   fn    tn\n0  0.9',
  'group  accuracy  macro precision  macro recall  macro f1     mcc  support\nen',
  'class  f1 base  f1 new  f1 change  recall base  recall new  recall change\n8',
  'score      value\naccuracy  0.9356\n',
  'score,base,new,change\nmcc,0.5,0.6,0.1\n',
  '类别  精确率  召回率  样本数\n猫',
  'name,kind,precision,recall,value\n"a,b",class,0.5,0.5,\n',
  'group,accuracy,accuracy low,accuracy high,support\n',
  'true / predicted,a,b\na,1,2\n',
  '{"format":"confmat-matrix","version":1,',
  '{"labels":["a"],"normalize":"true","values":[[1]]}',
  '{\n  "classes": [\n    {\n      "label": 0,\n      "precision": 0.9,',
  '{\n  "groups": [\n    {\n      "name": "en",\n      "comparison": {',
])('version 0.1 wrote %j', (head) => {
  expect(isReportOutput(head)).toBe(true);
});

test.each([
  '',
  'y_true,y_pred\na,a\n',
  'class,score\na,0.5\n',
  'group,y_true,y_pred\n',
  'score,value\n0.5,1\n',
  'metric,value\naccuracy,0.9\n',
  'name,kind,size\nrex,dog,3\n',
  'class,precision,recall\ncat,0.9,0.8\n',
  ',a,b\na,1,2\nb,3,4\n',
  'actual / predicted,a,b\na,1,2\n',
  'Evaluation report\n\nThe model is ready.\n',
  '{"labels":["a","b"],"counts":[[1,2],[3,4]]}',
  '{\n  "classes": [\n    "cat",',
  '{\n  "passed": true,\n  "tests": 3',
])('confmat did not write %j', (head) => {
  expect(isReportOutput(head)).toBe(false);
});
