// The `tandem` command, run from its source, since unit tests have no build.
import { readFileSync } from 'node:fs';
import { registerHooks } from 'node:module';

const PACKAGE = new URL('../../package.json', import.meta.url);

await import('../support/attachments/run-source.ts');
registerHooks({
  load(url, context, next) {
    if (url !== PACKAGE.href) return next(url, context);
    const source = `export const { description, version } = ${readFileSync(PACKAGE, 'utf8')};`;
    return { format: 'module', source, shortCircuit: true };
  },
});
await import('../../src/cli/index.ts');
