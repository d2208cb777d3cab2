/** Tinos and Arimo have the metrics of Times New Roman and Arial. */
export const FAMILY_FILES = { dejavu: 'DejaVuSans.ttf', serif: 'Tinos.ttf', sans: 'Arimo.ttf' } as const;
export type FontFamily = keyof typeof FAMILY_FILES;
