import { evaluateRuns, renderReport } from 'confmat';

export const QUIET = { onWarning() {} };

/** `createRow` gives the record of each index. */
export const createRecords = (length, createRow) => Array.from({ length }, (_, i) => createRow(i));

/** Three languages of 1,000 rows, French last. With `hasErrors`, every seventh row is wrong, and in French every third. */
export const createLanguageRun = (hasErrors) =>
  createRecords(3000, (i) => {
    const lang = ['de', 'en', 'fr'][Math.floor(i / 1000)];
    const isWrong = hasErrors && i % (i < 2000 ? 7 : 3) === 0;
    return { id: i, lang, text: `${lang}-message-${i}`, y_true: i % 2, y_pred: (i % 2) ^ Number(isWrong) };
  });

/** 20 rows per class. Every seventh row is predicted as another class. */
export const createClassRun = (classCount, getLabel = (k) => k) =>
  createRecords(20 * classCount, (i) => ({
    y_true: getLabel(i % classCount),
    y_pred: getLabel(i % 7 === 0 ? (i + 1 + (i % 3)) % classCount : i % classCount),
  }));

export const renderText = async (result, options) => String(await renderReport(await result, options));

export const evaluate = (input, options) => evaluateRuns(input, { ...QUIET, ...options });
