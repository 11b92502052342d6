import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { encode } from 'iconv-lite';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { ProjectFile } from '@shared/project';
import { write } from '@test/support/repository/repository';
import { scratchFolder } from '@test/support/system/scratch';
import { proposeProject } from './propose';
import { parseProject, readProject } from './read';

const CLEAN = `{
  // Café.
  "setup": "npm ci && echo prêt",
  "services": { "Web": "npm run dev", "2": "worker" },
  "layout": [{ "agent": "claude" }],
}
`;

function read(bytes: string | Buffer, name = 'tandem.json') {
  const folder = scratchFolder();
  writeFileSync(join(folder, name), bytes);
  return readProject(folder);
}

test.each<[string, string | Buffer, string?]>([
  ['clean', CLEAN],
  ['with a mark and CRLF', `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`],
  ['with CR', CLEAN.replaceAll('\n', '\r')],
  ['in UTF-16', encode(`\ufeff${CLEAN}`, 'utf-16le')],
  [
    'with other case and spaces',
    CLEAN.replace('"setup"', '"Setup "').replace('claude', ' Claude'),
    'Tandem.JSON',
  ],
])('a project file %s reads the same', (_how, bytes, name) => {
  expect(read(bytes, name)).toEqual({
    setup: 'npm ci && echo prêt',
    services: [
      ['Web', 'npm run dev'],
      ['2', 'worker'],
    ],
    checks: [],
    layout: [{ agent: 'claude' }],
  });
});

test('a command in a guessed encoding is not run, and an empty file has nothing in it', () => {
  expect(read(encode(CLEAN, 'cp1252')).problem).toMatch(/line 3: .*Save it as UTF-8/);
  expect(read(encode(CLEAN.replace('prêt', 'done'), 'cp1252')).setup).toBe('npm ci && echo done');
  expect(read('')).toEqual({ services: [], checks: [], layout: [] });
  expect(read(' '.repeat(2 ** 20 + 1)).problem).toContain('1 MiB');
});

test.each([
  ['{\n"setup": "a"\n"teardown": "b"}', /line 3: .*comma/i],
  ['{\n\n"set_up": "a"}', /line 3: "set_up" is not a key of a project file. Those are setup, teardown/],
  ['{"setup": "a",\n"SETUP": "b"}', /line 2: "setup" is set twice/],
  ['{\n"setup": ["npm", "ci"]}', /line 2: "setup" must be text/],
  ['{"services": {\n"web": ""}}', /line 2: "web" must not be empty/],
  ['{"services":\n["web"]}', /line 1: "services" must be an object/],
  ['{"layout": [{},\n{"run": "a", "agent": "codex"}]}', /line 2: This entry of "layout" can have only one/],
  ['{"layout": [{"row": [\n{"comand": "a"}]}]}', /line 2: "comand" is not a key of a pane/],
  [`{"layout": ${'[{"row":'.repeat(100)}[]${'}]'.repeat(100)}}`, /line 1: .*deep/],
  ['{\n"setup": "npm\u00a0ci"}', /line 2: "setup" has a no-break space/],
  ['[]', /line 1: /],
])('the mistake in %j is named with its line', (text, problem) => {
  expect(parseProject(text)).toEqual({
    services: [],
    checks: [],
    layout: [],
    problem: expect.stringMatching(problem),
  });
});

test('a draft is filled in from the lock file and the scripts', () => {
  const folder = scratchFolder();
  expect(proposeProject(folder).filled).toBe(false);
  write(folder, 'package.json', JSON.stringify({ scripts: { dev: 'vite', test: 'vitest', build: 'tsc' } }));
  write(folder, 'pnpm-lock.yaml');
  write(folder, 'Cargo.lock');
  expect(parseProject(proposeProject(folder).text)).toEqual({
    setup: 'pnpm install --frozen-lockfile && cargo fetch',
    services: [['web', 'pnpm run dev --port $PORT']],
    checks: [
      ['test', 'pnpm run test'],
      ['cargo', 'cargo test'],
    ],
    layout: [],
  });
});

test('the published schema is the one that Tandem reads by', async () => {
  const schema = {
    ...z.toJSONSchema(ProjectFile, { target: 'draft-7' }),
    allowComments: true,
    allowTrailingCommas: true,
  };
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot(
    '../../../../docs/tandem.schema.json',
  );
});
