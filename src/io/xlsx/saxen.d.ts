declare module 'saxen' {
  type Decoder = (text: string) => string;

  export class Parser {
    on(
      event: 'openTag',
      handler: (name: string, getAttributes: () => Record<string, string>, decode: Decoder) => void,
    ): this;
    on(event: 'closeTag' | 'cdata', handler: (text: string) => void): this;
    on(event: 'text', handler: (text: string, decode: Decoder) => void): this;
    write(xml: string): this;
    end(): void;
  }

  export const decode: Decoder;
}
