// Lets plain Node load the project's TypeScript, with its aliases and its imports that have no extension.
import { hash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { registerHooks, stripTypeScriptTypes } from 'node:module';
import { join } from 'node:path';

const SOURCE = new URL('../../../src/', import.meta.url).href;
const CACHE = join(import.meta.dirname, '../../../node_modules/.cache/run-source');

/** Kept by content, since starting the stripper costs each decoder process more than its decoding does. */
function stripped(source: string): string {
  const path = join(CACHE, hash('sha256', process.version + source));
  if (!existsSync(path)) {
    writeFileSync(`${path}.${process.pid}`, stripTypeScriptTypes(source, { mode: 'transform' }));
    renameSync(`${path}.${process.pid}`, path);
  }
  return readFileSync(path, 'utf8');
}

mkdirSync(CACHE, { recursive: true });
registerHooks({
  resolve(specifier, context, next) {
    const path = specifier.replace(/^@(shared|system)\//, `${SOURCE}$1/`);
    if (!context.parentURL?.startsWith(SOURCE) || !/^(\.|file:)/.test(path)) return next(specifier, context);
    const files = ['.ts', '/index.ts'].map((ending) => new URL(path + ending, context.parentURL));
    return next(files.find((file) => existsSync(file))?.href ?? path, context);
  },
  load(url, context, next) {
    if (!url.startsWith(SOURCE) || !url.endsWith('.ts')) return next(url, context);
    const source = stripped(readFileSync(new URL(url), 'utf8'));
    return { format: 'module', source, shortCircuit: true };
  },
});
