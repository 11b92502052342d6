/** Nothing if the text is not JSON, as when a disk has garbled it. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
