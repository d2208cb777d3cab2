/** The build inlines these files as minified text. */
declare module '*?raw' {
  const text: string;
  export default text;
}
