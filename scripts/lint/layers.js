// The linter's rules for the architecture: which folder may import which. `docs/architecture.md` describes each layer.
import { relative } from 'node:path';
import { readImports, targetOf, withoutEnding } from './imports.js';

/** What each part of `src` may import besides itself. @type {Record<string, string[]>} */
const PARTS = {
  shared: [],
  system: ['shared'],
  main: ['shared', 'system'],
  cli: ['shared', 'system'],
  preload: ['shared'],
  renderer: ['shared'],
};

/** A layer imports only from those before it. @type {Record<string, string[]>} */
const LAYERS = {
  'src/main': [
    'storage',
    'repository',
    'terminal',
    'machines',
    'workspace',
    'agents',
    'work',
    'access',
    'api',
    'app',
  ],
  'src/renderer': ['ui', 'client', 'terminal', 'transcript', 'workbench', 'features', 'pages'],
};

/** @typedef {{ folder: string, from: string, to: string }} Crossing */

/**
 * The folder in which two paths part, and the entry of it that each goes on in.
 * @param {string} importer @param {string} target @returns {Crossing}
 */
function crossing(importer, target) {
  const [from, to] = [importer.split('/'), target.split('/')];
  const shared = from.findIndex((name, index) => name !== to[index] || index === from.length - 1);
  /** A folder's entry ends in a slash, since a file beside it may have its name. @param {string[]} names */
  const entry = (names) => (names[shared] ?? 'index') + (shared < names.length - 1 ? '/' : '');
  return { folder: from.slice(0, shared).join('/'), from: entry(from), to: entry(to) };
}

/** @param {Crossing} crossing @returns {string | undefined} */
function pointsUp({ folder, ...entries }) {
  const [from = '', to = ''] = [entries.from, entries.to].map((entry) => entry.replace('/', ''));
  if (folder === '') return to === 'test' ? 'The product cannot import test support.' : undefined;
  if (folder === 'src') return PARTS[from]?.includes(to) ? undefined : `src/${from} cannot import src/${to}.`;
  const layers = LAYERS[folder];
  const stray = layers && [from, to].find((name) => !layers.includes(name));
  if (stray) return `${folder}/${stray} is in no layer. The layers are ${layers.join(', ')}.`;
  if (layers && layers.indexOf(to) > layers.indexOf(from))
    return `${from} cannot import ${to}, which is built on it. Hand ${from} what it needs, through an interface of its own.`;
  return undefined;
}

/** @param {Crossing} crossing @returns {string | undefined} */
function joinsFeatures({ folder, from, to }) {
  if (folder !== 'src/renderer/features') return undefined;
  return `The feature ${from} cannot import ${to}. Register with the workbench, or move what they share to a layer below.`;
}

/** For each entry of each folder, the entries beside it that it imports. @type {Map<string, Set<string>> | undefined} */
let neighbours;

/** @param {string} root @returns {Map<string, Set<string>>} */
function readNeighbours(root) {
  const found = new Map();
  for (const [importer, target] of readImports(root)) {
    const { folder, from, to } = crossing(importer, target);
    found.set(`${folder}/${from}`, (found.get(`${folder}/${from}`) ?? new Set()).add(to));
  }
  return found;
}

/**
 * A cycle may pass through the files beside a folder. Layers and features need no search: their own rules allow none.
 * @param {Crossing} crossing @param {string} root @returns {string | undefined}
 */
function closesCycle({ folder, from, to }, root) {
  if (['', 'src', 'src/renderer/features', ...Object.keys(LAYERS)].includes(folder)) return undefined;
  neighbours ??= readNeighbours(root);
  const paths = new Map([[to, [from, to]]]);
  for (const [entry, path] of paths)
    for (const next of neighbours.get(`${folder}/${entry}`) ?? [])
      if (!paths.has(next)) paths.set(next, [...path, next]);
  const cycle = paths.get(from);
  return cycle && `This import closes a cycle in ${folder}: ${cycle.join(' → ')}`;
}

/** @typedef {{ source?: { value?: unknown } | null }} Import */
/** @typedef {{ cwd: string, filename: string, report(problem: { message: string, node: object }): void }} Context */

/** @param {(crossing: Crossing, root: string) => string | undefined} judge */
const rule = (judge) => ({
  /** @param {Context} context */
  create(context) {
    const importer = withoutEnding(relative(context.cwd, context.filename).replaceAll('\\', '/'));
    /** @param {Import} node */
    const check = (node) => {
      const target = typeof node.source?.value === 'string' && targetOf(importer, node.source.value);
      const message = target && judge(crossing(importer, target), context.cwd);
      if (message) context.report({ message, node });
    };
    return {
      ImportDeclaration: check,
      ImportExpression: check,
      ExportNamedDeclaration: check,
      ExportAllDeclaration: check,
      TSImportType: check,
    };
  },
});

export default {
  meta: { name: 'layers' },
  rules: {
    'no-import-upwards': rule(pointsUp),
    'no-feature-imports': rule(joinsFeatures),
    'no-folder-cycle': rule(closesCycle),
  },
};
