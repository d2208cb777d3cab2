/** The start of a list or dictionary as JSON, Python, NumPy, PyTorch or TensorFlow prints it. */
export const LITERAL_START = /^\s*(?:(?:np\.|numpy\.|tf\.)?(?:array|tensor|matrix|DenseVector)\(\s*)?[[{]/i;

/** A string, a keyword argument such as `dtype=int64`, the name of a call, a word or number, or one character. */
const TOKEN =
  /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\b(?:dtype|device|grad_fn|shape|requires_grad)=(?:\([^)]*\)|[^,)]*)|[A-Za-z_][\w.]*\(|[\w.+-]+|\S/g;
const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
/** JSON has no NaN, and reads 1e999 as Infinity. */
const CONSTANTS = new Map(
  Object.entries({
    true: 'true',
    false: 'false',
    none: 'null',
    null: 'null',
    nan: 'null',
    inf: '1e999',
    infinity: '1e999',
    '-inf': '-1e999',
    '-infinity': '-1e999',
  }),
);

function convertScalar(token: string): string {
  if (token[0] === '"') return token;
  if (token[0] === "'")
    return `"${token.slice(1, -1).replace(/\\.|"/g, (text) => ({ "\\'": "'", '"': '\\"' })[text] ?? text)}"`;
  return NUMBER.test(token) ? String(Number(token)) : (CONSTANTS.get(token.toLowerCase()) ?? token);
}

/** Commas are regenerated, since NumPy omits them. Calls such as `np.float64(…)` are unwrapped. */
function convertToJson(text: string): string {
  let json = '';
  let needsComma = false;
  let isAtKey = false;
  const openBrackets: string[] = [];
  for (const [token] of text.matchAll(TOKEN)) {
    if (/^[,)]$|^[\w.]+[(=]/.test(token)) continue;
    const isValueStart = !':]}'.includes(token);
    if (isValueStart) {
      isAtKey = openBrackets.at(-1) === '{' && (needsComma || json.endsWith('{'));
      if (needsComma) json += ',';
    }
    if (token === '[' || token === '{') openBrackets.push(token);
    if (token === ']' || token === '}') openBrackets.pop();
    const converted = convertScalar(token);
    json += isAtKey && isValueStart && /^[-\w]/.test(converted) ? `"${converted}"` : converted;
    needsComma = !':[{'.includes(token);
  }
  return json;
}

/** The value of a JSON or Python literal that is a list or dictionary. Undefined for any other text. */
export function parseLiteral(text: string): unknown {
  if (!LITERAL_START.test(text)) return undefined;
  // An exception costs microseconds, so only text that looks like JSON is tried as JSON.
  const mayBeJson = !/['(]|[\d.]\s+[-\d]/.test(text) || text.includes('"');
  try {
    if (mayBeJson) return JSON.parse(text);
  } catch {
    // It may still be a Python literal.
  }
  try {
    return JSON.parse(convertToJson(text));
  } catch {
    return undefined;
  }
}

/** JSON as Python's `json.dumps` writes it, with NaN and Infinity made valid. */
export function replaceNonFiniteNumbers(json: string): string {
  return json.replace(/"(?:[^"\\]|\\.)*"|NaN|-?Infinity/g, convertScalar);
}
