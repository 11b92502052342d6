// Lets plain Node load the project's TypeScript, with its alias and its imports that have no extension.
import { existsSync, readFileSync } from 'node:fs';
import { registerHooks, stripTypeScriptTypes } from 'node:module';

const SOURCE = new URL('../../../', import.meta.url).href;

registerHooks({
  resolve(specifier, context, next) {
    const path = specifier.replace(/^@shared\//, `${SOURCE}shared/`);
    if (!context.parentURL?.startsWith(SOURCE) || !/^(\.|file:)/.test(path)) return next(specifier, context);
    const files = ['.ts', '/index.ts'].map((ending) => new URL(path + ending, context.parentURL));
    return next(files.find((file) => existsSync(file))?.href ?? path, context);
  },
  load(url, context, next) {
    if (!url.startsWith(SOURCE) || !url.endsWith('.ts')) return next(url, context);
    const source = stripTypeScriptTypes(readFileSync(new URL(url), 'utf8'), { mode: 'transform' });
    return { format: 'module', source, shortCircuit: true };
  },
});
