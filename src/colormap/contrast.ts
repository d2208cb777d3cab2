const BLACK = 0x000000;
const WHITE = 0xffffff;

const LINEAR = Array.from({ length: 256 }, (_, level) => {
  const srgb = level / 255;
  return srgb <= 0.04045 ? srgb / 12.92 : ((srgb + 0.055) / 1.055) ** 2.4;
});

/** Black or white, whichever has the higher WCAG contrast on a colour. That is never below 4.58. */
export function getContrastColor(color: number): number {
  const luminance = 0.2126 * LINEAR[color >> 16] + 0.7152 * LINEAR[(color >> 8) & 255] + 0.0722 * LINEAR[color & 255];
  return (luminance + 0.05) / 0.05 >= 1.05 / (luminance + 0.05) ? BLACK : WHITE;
}

/** The colour that is `fraction` of the way from one to the other. */
export function mixColors(from: number, to: number, fraction: number): number {
  const mixChannel = (shift: number): number =>
    Math.round(((from >> shift) & 255) * (1 - fraction) + ((to >> shift) & 255) * fraction) << shift;
  return mixChannel(16) | mixChannel(8) | mixChannel(0);
}
