// Answers a file of predictions with its confusion matrix:
//   curl --data-binary @examples/data/digits-bayes.csv http://127.0.0.1:3000 -o matrix.png
import { createServer } from 'node:http';
import { ConfmatError, readMatrix, renderConfusionMatrix } from 'confmat';

const MAX_BYTES = 1_000_000;
// A few bytes can name thousands of classes, and the figure grows with their square.
const MAX_SHOWN = 50;

async function handleRequest(request) {
  if (request.method !== 'POST') return [405, 'POST a file of predictions\n'];
  const chunks = [];
  let size = 0;
  // The rest of a body that is too large is read and dropped, so that the client receives the response.
  for await (const chunk of request) {
    size += chunk.length;
    if (size <= MAX_BYTES) chunks.push(chunk);
  }
  if (size > MAX_BYTES) return [413, `send at most ${MAX_BYTES} bytes\n`];
  const body = Buffer.concat(chunks);
  // A compressed file could expand far beyond the limit: Parquet, zip (xlsx and npz), gzip and zstd.
  if (/^(PAR1|PK|.\x8b|\(\xb5|.\*M)/s.test(body.toString('latin1', 0, 4))) return [415, 'send plain CSV or JSON\n'];
  return [200, await renderConfusionMatrix(await readMatrix(body), { top: MAX_SHOWN })];
}

const server = createServer({ requestTimeout: 10_000, headersTimeout: 10_000 }, async (request, response) => {
  const [status, body] = await handleRequest(request).catch((error) =>
    error instanceof ConfmatError ? [400, `${error.message}\n`] : [500, 'internal error\n'],
  );
  response.writeHead(status, { 'content-type': status === 200 ? 'image/png' : 'text/plain; charset=utf-8' }).end(body);
});
server.listen(process.env.PORT ?? 3000, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}`));
