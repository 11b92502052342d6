// Turns the text of a client half into a module that the page can import, with the page's own React.
// Its imports are rewritten because an import map must be fixed before the page's first module loads.
import type { ImportSpecifier, ParseError } from 'es-module-lexer';
import { parse } from 'es-module-lexer/js';
import * as React from 'react';
import * as jsxRuntime from 'react/jsx-runtime';

const LIBRARIES = new Map<string, object>([
  ['react', React],
  ['react/jsx-runtime', jsxRuntime],
]);
/** A module made from text can reach the page's values only through a global. */
const GLOBAL = 'tandemLibraries';
Object.defineProperty(globalThis, GLOBAL, { value: LIBRARIES });

const urls = new Map<string, string>();

const moduleUrl = (text: string): string =>
  URL.createObjectURL(new Blob([text], { type: 'text/javascript' }));

function libraryUrl(name: string): string {
  const library = LIBRARIES.get(name);
  if (!library)
    throw new Error(`Its client half imports "${name}", but may import only react and react/jsx-runtime.`);
  const names = Object.keys(library).filter((key) => key !== 'default');
  const url =
    urls.get(name) ??
    moduleUrl(`const library = ${GLOBAL}.get(${JSON.stringify(name)});
export const { ${names.join(', ')} } = library;
export default library;`);
  urls.set(name, url);
  return url;
}

function importsOf(script: string): readonly ImportSpecifier[] {
  try {
    return parse(script)[0];
  } catch (error) {
    const line = script.slice(0, (error as ParseError).idx).split('\n').length;
    throw new SyntaxError(`Unexpected text at line ${line}`, { cause: error });
  }
}

/** The URL to import, which the caller revokes. Line numbers stay as they are in `script`. */
export function linked(script: string): string {
  const imports = importsOf(script);
  let text = script;
  for (const { n: library, s: start, e: end, d: dynamic } of [...imports].sort((a, b) => b.s - a.s)) {
    if (library === undefined) continue;
    // The span of a dynamic import includes its quotes.
    const url = dynamic < 0 ? libraryUrl(library) : JSON.stringify(libraryUrl(library));
    text = text.slice(0, start) + url + text.slice(end);
  }
  return moduleUrl(text);
}
