// Finds what may be a place in a file in a line of output. Whether there is such a file is decided elsewhere.

export interface Reference {
  /** Where it is in the text; `end` is exclusive. */
  start: number;
  end: number;
  path: string;
  line: number;
  column: number | undefined;
}

/** Brackets count only in pairs, and the punctuation of the sentence around an address is left out. */
export const WEB_ADDRESS = /https?:\/\/(?:[^\s"'`<>()[\]│]|\([^\s()]*\)|\[[^\s[\]]*\])+(?<![.,:;!?*])/;

const LINE = String.raw`(?<line>[1-9]\d{0,8})`;
const COLUMN = String.raw`(?<column>\d{1,9})`;
const SUFFIX = String.raw`:${LINE}(?::${COLUMN})?`;
const ROOT = String.raw`(?:file://)?(?:/?[A-Za-z]:(?=[\\/]))?`;
const LETTER = String.raw`[^\s:"'\x60()[\]{}<>|,;=\u2502]`;
const WORD = String.raw`(?<!${LETTER})(?<path>${ROOT}${LETTER}+)`;

/** The forms that may hold spaces or brackets come first, so that the longer reading wins if its file exists. */
const FORMS = [
  // Python: File "my app.py", line 3
  String.raw`"(?<path>[^"]+)", line ${LINE}`,
  // Node: at run (/my app/a.js:3:7)
  String.raw`(?<=[("']|\bat )(?<path>${ROOT}[\\/][^:"]+)${SUFFIX}`,
  // grep and compilers, at the start of a line: app/[id]/my page.tsx:3:7
  String.raw`(?<=^\s*)(?<path>${ROOT}[^\s:][^:]*)${SUFFIX}`,
  `${WORD}${SUFFIX}`,
  // tsc and MSVC: a.ts(3,7)
  String.raw`${WORD}\(${LINE}(?:, ?${COLUMN})?\)`,
  // bash, Perl and PHP: a.sh: line 3
  `${WORD}(?::|,| on)? line ${LINE}`,
].map((form) => new RegExp(form, 'g'));

/** In prose, a path is one word. */
export const IN_PROSE = [
  new RegExp(String.raw`${WORD}(?:${SUFFIX}|#L(?=[1-9])(?<anchor>\d{1,9}))(?:[-\u2013]L?\d+)?`, 'g'),
];

/** In order of preference. They may overlap. */
export function findReferences(text: string, forms = FORMS): Reference[] {
  return forms
    .flatMap((form) => [...text.matchAll(form)])
    .map(({ 0: whole, index, groups = {} }) => ({
      start: index,
      end: index + whole.length,
      path: fromFileUrl(groups.path ?? ''),
      line: Number(groups.line ?? groups.anchor),
      column: Number(groups.column) || undefined,
    }));
}

function fromFileUrl(path: string): string {
  if (!path.startsWith('file:///')) return path;
  return path.replace(/^file:\/\/(\/(?=[a-z]:))?/i, '').replace(/(?:%(?!00)[\da-f]{2})+/gi, (escapes) => {
    const bytes = escapes.split('%').slice(1);
    return new TextDecoder().decode(Uint8Array.from(bytes, (hex) => Number.parseInt(hex, 16)));
  });
}
