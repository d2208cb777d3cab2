import { readMatrix, readScores, renderConfusionMatrix, renderRocCurve, rocCurve } from 'confmat';

// Between them, the formats and the curve load every engine.
export async function POST(request) {
  const { searchParams } = new URL(request.url);
  const options = { format: searchParams.get('format'), locale: 'zh' };
  const body = Buffer.from(await request.arrayBuffer());
  if (searchParams.has('roc')) return new Response(await renderRocCurve(rocCurve(await readScores(body)), options));
  return new Response(await renderConfusionMatrix(await readMatrix(body), { ...options, order: 'cluster' }));
}
