// The bundler gives a file imported this way as text.
declare module '*?raw' {
  const text: string;
  export default text;
}
