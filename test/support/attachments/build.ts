// Unit tests have no build, so they get a decoder script that runs the real one from its source.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const load = (path: string) => `await import(${JSON.stringify(new URL(path, import.meta.url).href)});`;

/** `first` is code that runs in the process before the decoder starts. */
export function writeDecoderScript(build: string, first = ''): string {
  mkdirSync(join(build, 'main'), { recursive: true });
  writeFileSync(join(build, 'main/package.json'), '{ "type": "module" }');
  const lines = [load('run-source.ts'), first, load('../../../src/main/agents/attachments/decode/main.ts')];
  writeFileSync(join(build, 'main/decoder.js'), lines.join('\n'));
  return build;
}
