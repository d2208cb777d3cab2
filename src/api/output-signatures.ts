import { isReportOutput } from '../report/recognize-output.js';

/** The first column of error rows, by which a file of them is distinguished from predictions. */
export const ROW_NUMBER_COLUMN = 'confmat_row';

/** Error rows, and the changed rows of version 0.2, which had no row number. */
const ERROR_ROWS = new RegExp(`^(\\{")?(${ROW_NUMBER_COLUMN}\\b|change(,|":"(broken|fixed)",")base_prediction\\b)`);
/** PNG, PDF, TIFF, JPEG, WebP and SVG, decoded as UTF-8. */
const FIGURE = /^(\ufffdPNG|%PDF-|II\*\0|\ufffd{3,4}\0.JFIF|RIFF.{1,4}WEBP|(<\?xml[^>]*>\s*)?<svg )/s;

/** Whether the first bytes of a file are those of a report, a figure or error rows. */
export function isOwnOutput(head: string): boolean {
  return ERROR_ROWS.test(head) || FIGURE.test(head) || isReportOutput(head);
}
