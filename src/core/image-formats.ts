export const FORMATS = ['png', 'svg', 'pdf', 'tiff', 'jpeg', 'webp'] as const;
export type Format = (typeof FORMATS)[number];

export function isVectorFormat(format: Format): boolean {
  return format === 'svg' || format === 'pdf';
}
