import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { panesOf } from '@shared/layout';
import { startProject, textOf } from '@test/support/repository/project';
import { makeRepository, write } from '@test/support/repository/repository';
import { PROMPT, startTandem } from '@test/support/tandem';
import { until } from '@test/support/wait';
import { parseProject } from '../repository/project/read';

const run = 'touch ~/ran; exec sleep 600';
const layout = [
  {
    tab: 'Code',
    row: [
      { size: 75, cwd: 'src' },
      { size: 25, column: [{ title: 'Watch', run }, {}] },
    ],
  },
  { agent: 'codex' },
];

test('a folder opens once, with its layout, whose commands wait for an approval; saving it keeps the comments', async () => {
  const { tandem, repository, asked, answer } = await startProject({ layout });
  const { owner, home } = tandem;
  symlinkSync(repository, join(home, 'link'));
  const [first, second] = await Promise.all(
    [repository, '~/link'].map((folder) => owner.post('projects/open', { folder })),
  );
  expect(first!.created).toBe(!second!.created);
  const { tabs, id } = tandem.services.workspaces.active;
  expect([first!.workspace_id, second!.workspace_id]).toEqual([id, id]);
  expect(tabs).toMatchObject([
    { title: 'Code', layout: { axis: 'row', ratio: 0.75, second: { axis: 'column' } } },
    {},
  ]);
  expect((await asked()).detail).toBe(`layout: ${run}`);
  expect(textOf(home, 'ran')).toBeUndefined();
  await answer();
  await until(
    () => textOf(home, 'ran'),
    (text) => text === '',
  );

  write(repository, 'tandem.json', '{\r\n  // Ours.\r\n  "setup": "npm ci" // Slow.\r\n}\r\n');
  const draft = await owner.post('projects/draft', { folder: repository, layout_of: id });
  await owner.post('projects/write', draft);
  const saved = textOf(repository, 'tandem.json')!;
  expect(saved).toContain('  // Ours.\r\n  "setup": "npm ci", // Slow.\r\n');
  expect(saved).not.toMatch(/[^\r]\n/);
  expect(parseProject(saved).layout).toEqual(layout);
});

test('denied, a pane of a layout is a plain shell, as is one whose folder is outside the project', async () => {
  const { tandem, repository, answer } = await startProject({ layout: [{ row: [{ run }, { cwd: '..' }] }] });
  const { problems } = await tandem.owner.post('projects/open', { folder: repository });
  expect(problems).toEqual([expect.stringContaining('".." is not a folder of this project')]);
  await answer(false);
  for (const pane of panesOf(tandem.services.workspaces.active.tabs[0]!.layout)) {
    await until(() => tandem.services.panes.get(pane).shell, Boolean);
    await tandem.shows(pane, PROMPT);
  }
  expect(textOf(tandem.home, 'ran')).toBeUndefined();
});

test('a repository with no project file is offered one, which is written only as it was shown', async () => {
  const { owner, home } = await startTandem();
  const folder = makeRepository(join(home, 'shop'));
  for (const name of ['package-lock.json', '.env', 'src/.env', 'node_modules/left/.env']) write(folder, name);
  expect((await owner.post('projects/open', { folder })).offer).toBe(true);
  const { files } = await owner.post('projects/draft', { folder });
  expect(files[1]!.text).toMatch(/\n\/\.env\n\/src\/\.env\n$/);
  expect(textOf(folder, 'tandem.json')).toBeUndefined();
  const refusal = async (changed: object[]) =>
    (await owner.send('POST', 'projects/write', { folder, files: changed })).body.error;
  expect(await refusal([files[1]!, { ...files[0], text: '{\n"setup" 1}' }])).toContain('tandem.json, line 2');
  expect(textOf(folder, '.worktreeinclude')).toBeUndefined();
  await owner.post('projects/write', { folder, files });
  expect(parseProject(textOf(folder, 'tandem.json')!).setup).toBe('npm ci');
  expect(await refusal([{ ...files[0], text: '{}' }])).toContain('has changed since it was shown');
  expect((await owner.post('projects/open', { folder })).offer).toBe(false);
});

test("an agent gets one of the owner's commands only by an approval, each time", async () => {
  const { tandem, repository, answer } = await startProject({});
  const agent = tandem.agent(await tandem.openPane({ view: 'agent' }));
  const ask = (operation = 'projects.open') =>
    agent.send('POST', 'approval-requests', { operation, input: { folder: repository } });
  const denied = ask();
  expect((await answer(false)).detail).toContain(`open ${repository} as a workspace`);
  expect((await denied).status).toBe(403);
  expect(tandem.services.workspaces.all).toHaveLength(1);
  const allowed = ask();
  await answer();
  expect((await allowed).body.answer.created).toBe(true);
  expect((await ask('approvals.answer')).status).toBe(400);
});
