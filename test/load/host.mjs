// A program with a canvas of its own and, if one is named, a font that it registers under the name of confmat's.
import { createCanvas, GlobalFonts } from '@napi-rs/canvas';
import { hashBytes, hashFigures } from './digest.mjs';

if (process.argv[2]) GlobalFonts.registerFromPath(process.argv[2], 'DejaVu Sans');
const canvas = createCanvas(120, 40);
const context = canvas.getContext('2d');
context.font = '20px "DejaVu Sans"';

function captureState() {
  context.clearRect(0, 0, 120, 40);
  context.fillText('Host 猫', 5, 25);
  return { fonts: GlobalFonts.families, picture: hashBytes(canvas.toBuffer('image/png')), env: { ...process.env } };
}

const before = captureState();
const figure = await hashFigures();
console.log(JSON.stringify({ before, figure, after: captureState() }));
