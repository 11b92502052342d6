// Turns a text file's bytes into text, and edited text back into bytes of the same kind.
import { isUtf8 } from 'node:buffer';

export interface Decoded {
  /** Without its byte-order mark. */
  text: string;
  encode(text: string): Buffer;
}

const BOM = '\uFEFF';

function unicode(whole: string, toBytes: (text: string) => Buffer): Decoded {
  const mark = whole.startsWith(BOM) ? BOM : '';
  return { text: whole.slice(mark.length), encode: (text) => toBytes(mark + text) };
}

/** Notepad's "ANSI". Edits add characters only inside JSON strings, so any that it lacks can be escaped. */
function windows1252(bytes: Buffer): Decoded {
  const decoder = new TextDecoder('windows-1252');
  const characters = decoder.decode(Uint8Array.from({ length: 256 }, (_, byte) => byte));
  const toByte = (character: string): string =>
    characters.includes(character)
      ? String.fromCharCode(characters.indexOf(character))
      : `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return {
    text: decoder.decode(bytes),
    encode: (text) => Buffer.from(text.replaceAll(/[\u0080-\uFFFF]/g, toByte), 'latin1'),
  };
}

/** JSON starts with an ASCII character, so a zero in its first two bytes shows UTF-16 even with no mark. */
export function decode(bytes: Buffer): Decoded {
  const [first, second] = bytes;
  const even = bytes.length % 2 === 0;
  if (even && ((first === 0xff && second === 0xfe) || second === 0)) {
    return unicode(bytes.toString('utf16le'), (text) => Buffer.from(text, 'utf16le'));
  }
  if (even && ((first === 0xfe && second === 0xff) || first === 0)) {
    return unicode(Buffer.from(bytes).swap16().toString('utf16le'), (text) =>
      Buffer.from(text, 'utf16le').swap16(),
    );
  }
  return isUtf8(bytes) ? unicode(bytes.toString('utf8'), (text) => Buffer.from(text)) : windows1252(bytes);
}
