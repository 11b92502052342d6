// Which files of the product import which, as paths from the top of the repository with forward slashes.
import { readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { parseSync } from 'vite';

/** @type {Record<string, string>} */
const ALIASES = { '@shared': 'src/shared', '@system': 'src/system', '@main': 'src/main', '@test': 'test' };

/** A file's path without its ending, which is how an import names it. @param {string} path */
export const withoutEnding = (path) => path.replace(/\.tsx?$/, '');

/** Undefined for a package. @param {string} importer @param {string} specifier @returns {string | undefined} */
export function targetOf(importer, specifier) {
  if (specifier.startsWith('.')) return withoutEnding(posix.join(posix.dirname(importer), specifier));
  const [first = '', ...rest] = specifier.split('/');
  const folder = ALIASES[first];
  return folder && withoutEnding(posix.join(folder, ...rest));
}

/** @param {string} path @param {string} source @returns {string[]} */
function specifiersIn(path, source) {
  const { staticImports, staticExports, dynamicImports } = parseSync(path, source).module;
  return [
    ...staticImports.map(({ moduleRequest }) => moduleRequest.value),
    ...staticExports.flatMap(({ entries }) =>
      entries.flatMap(({ moduleRequest }) => moduleRequest?.value ?? []),
    ),
    ...dynamicImports.map(({ moduleRequest: { start, end } }) => source.slice(start + 1, end - 1)),
  ];
}

/** Imports of types count too. @param {string} root @returns {[importer: string, target: string][]} */
export function readImports(root) {
  return readdirSync(join(root, 'src'), { recursive: true, encoding: 'utf8' })
    .filter((path) => /(?<!\.test)\.tsx?$/.test(path))
    .flatMap((native) => {
      const path = `src/${native.replaceAll('\\', '/')}`;
      return specifiersIn(path, readFileSync(join(root, path), 'utf8')).flatMap((specifier) => {
        const target = targetOf(path, specifier);
        return target ? [/** @type {[string, string]} */ ([withoutEnding(path), target])] : [];
      });
    });
}
