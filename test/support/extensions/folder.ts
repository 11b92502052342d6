// Extensions as someone outside the project would write them, in folders that are removed after the test.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { scratchFolder } from '../system/scratch';
import type { TestTandem } from '../tandem';

/** `body` is that of the server half's default export, whose parameter is `tandem`. */
export function extensionFolder(
  body: string,
  manifest: object = {},
  files: Record<string, string> = {},
): string {
  const folder = scratchFolder();
  const fields = {
    name: 'notes',
    title: 'Notes',
    description: '',
    version: '1',
    server: 'server.js',
    ...manifest,
  };
  const all = {
    'tandem-extension.json': JSON.stringify(fields),
    'server.js': `export default async function (tandem) {\n${body}\n}`,
    ...files,
  };
  for (const [name, content] of Object.entries(all)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export function install(tandem: TestTandem, ...written: Parameters<typeof extensionFolder>) {
  return tandem.owner.post('extensions', { folder: extensionFolder(...written) });
}

/** A statement that adds a route. `answer` is an expression, which may use `request`. */
export function route(path: string, answer: string, fields: object = {}): string {
  return `tandem.addRoute({ ...${JSON.stringify({ method: 'GET', path, ...fields })}, handle: (request) => ${answer} });`;
}

export function summaryOf(tandem: TestTandem) {
  return tandem.services.state().extensions.find(({ name }) => name === 'notes');
}

export function turn(tandem: TestTandem, enabled: boolean) {
  return tandem.owner.patch('extensions/notes', { enabled });
}
