import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { startTandem } from '@test/support/tandem';

test('the examples for agent authors give the answers that the page shows', async () => {
  const page = readFileSync(join(import.meta.dirname, '../../../../docs/agents.md'), 'utf8');
  const script = [...page.matchAll(/^```sh\n([^]*?)^```/gm)].map((block) => block[1]).join('');
  const shown = [...script.matchAll(/^# → (.*)$/gm)].map((arrow) => JSON.parse(arrow[1]!));
  const tandem = await startTandem();
  const { origin, credential } = tandem.agent(await tandem.openPane());
  const env = { PATH: process.env.PATH, TANDEM_URL: origin, TANDEM_TOKEN: credential };
  const { stdout } = await promisify(execFile)('sh', ['-ec', script], { env });
  expect(shown.length).toBeGreaterThan(5);
  expect(
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toMatchObject(shown);
});
