// Finds the dead code that knip does not look for: class members and CSS classes that the product never names.
// It goes by name and not by type, so it takes a second, and misses a member whose name another one shares.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseSync, Visitor } from 'vite';
import { root } from '../processes.js';

/** @typedef {{ path: string, name: string }} Declared */

/** Icons, Markdown, highlighted code, diffs and terminals get these classes from their libraries. */
const LIBRARY_CLASS =
  /^(lucide($|-)|task-list-item$|hljs-|xterm-|diff-(code|gutter|line|split|unified|decoration))/;

/** @type {Declared[]} */
const members = [];
/** @type {Declared[]} */
const styles = [];
/** The properties that are read. @type {Set<string>} */
const properties = new Set();
/** The words in strings and pages. @type {Set<string>} */
const words = new Set();

/** @param {string} text */
function noteWords(text) {
  for (const [word] of text.matchAll(/[\w-]+/g)) words.add(word);
}

/** @param {string} path @param {string} source */
function readCode(path, source) {
  new Visitor({
    ClassDeclaration({ body, superClass, implements: interfaces }) {
      // A library may call what its own base class or interface declares.
      if (superClass || interfaces?.length) return;
      for (const member of body.body)
        if ('key' in member && member.key.type === 'Identifier' && member.key.name !== 'constructor')
          members.push({ path, name: member.key.name });
    },
    MemberExpression({ property }) {
      if (property.type === 'Identifier') properties.add(property.name);
    },
    ObjectPattern(pattern) {
      for (const each of pattern.properties)
        if ('key' in each && each.key.type === 'Identifier') properties.add(each.key.name);
    },
    Literal: ({ value }) => noteWords(String(value)),
    TemplateElement: ({ value }) => noteWords(value.raw),
  }).visit(parseSync(path, source).program);
}

/** Only the class that starts a rule at the top level, since those within it may be a library's. */
function readStyles(/** @type {string} */ path, /** @type {string} */ source) {
  for (const [, name = ''] of source.matchAll(/^\.([\w-]+)/gm)) styles.push({ path, name });
}

for (const folder of ['src', 'extensions']) {
  for (const file of readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' })) {
    const path = join(folder, file);
    const read = () => readFileSync(join(root, path), 'utf8');
    if (/(?<!\.test)\.tsx?$/.test(file)) readCode(path, read());
    if (file.endsWith('.css')) readStyles(path, read());
    if (file.endsWith('.html')) noteWords(read());
  }
}

const unused = [
  ...members.filter(({ name }) => !properties.has(name)),
  ...styles.filter(({ name }) => !words.has(name) && !LIBRARY_CLASS.test(name)),
];
for (const { path, name } of unused) console.error(`${path}: nothing in the product uses "${name}".`);
process.exitCode = unused.length > 0 ? 1 : 0;
