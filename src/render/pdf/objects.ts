import { promisify } from 'node:util';
import { deflate } from 'node:zlib';

const compress = promisify(deflate);

/** Text as UTF-16 in hex, which needs no escaping. */
export function encodeUtf16Hex(text: string): string {
  return Buffer.from(text, 'utf16le').swap16().toString('hex');
}

/** The numbered objects of a PDF file. It holds no date and no random id, so equal figures give equal bytes. */
export class PdfObjects {
  private readonly bodies: (string | Promise<Buffer>)[] = [];

  /** The reference that the `offset`th next object will get. */
  getFutureReference(offset: number): string {
    return `${this.bodies.length + offset} 0 R`;
  }

  add(body: string): string {
    return `${this.bodies.push(body)} 0 R`;
  }

  addStream(entries: string, data: string | Uint8Array): string {
    const body = compress(data, { level: 5 }).then((compressed) => {
      const head = `<<${entries}/Filter/FlateDecode/Length ${compressed.length}>>\nstream\n`;
      return Buffer.concat([Buffer.from(head), compressed, Buffer.from('\nendstream')]);
    });
    return `${this.bodies.push(body)} 0 R`;
  }

  async finish(trailer: string): Promise<Buffer> {
    const parts = [Buffer.from('%PDF-1.6\n%\xe2\xe3\xcf\xd3\n', 'latin1')];
    let offset = parts[0].length;
    let table = `xref\n0 ${this.bodies.length + 1}\n0000000000 65535 f \n`;
    for (const [i, body] of (await Promise.all(this.bodies)).entries()) {
      const object = Buffer.concat([`${i + 1} 0 obj\n`, body, '\nendobj\n'].map((piece) => Buffer.from(piece)));
      table += `${String(offset).padStart(10, '0')} 00000 n \n`;
      offset += object.length;
      parts.push(object);
    }
    const footer = `${table}trailer\n<</Size ${this.bodies.length + 1}${trailer}>>\nstartxref\n${offset}\n%%EOF\n`;
    return Buffer.concat([...parts, Buffer.from(footer)]);
  }
}
