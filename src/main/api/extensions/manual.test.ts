import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { install } from '@test/support/extensions/folder';
import { startTandem } from '@test/support/tandem';

test("the manual's samples install as they are written", async () => {
  const manual = readFileSync(join(import.meta.dirname, '../../../../docs/extensions.md'), 'utf8');
  const [manifest = '', server = '', client = ''] = manual.match(/(?<=```js(on)?\n).*?(?=```)/gs) ?? [];
  const tandem = await startTandem();
  await install(tandem, '', JSON.parse(manifest), { 'server.mjs': server, 'client.js': client });
  const pane = await tandem.openPane({ view: 'agent' });
  await tandem.agent(pane).post('agent-tools/pin_command', { input: { command: 'make' } });
  expect(await tandem.owner.get('/api/x/pinned-commands/pins')).toEqual({ pins: ['make'] });
});
