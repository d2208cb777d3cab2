export * from '../report/public.js';
export { type RenderReportOptions, renderReport } from './render-report.js';
