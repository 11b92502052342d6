// What earlier releases wrote and promised.
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import Sqlite from 'better-sqlite3';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openApiDocument } from '@main/api/operations/openapi';
import { endDurables } from '../support/machines/leftovers';
import { commit, git, IDENTITY, makeRepository, write } from '../support/repository/repository';
import { startTandem, TestTandem } from '../support/tandem';
import { breaks } from './breaks';
import { isUndeclared, publicRoutes, RELEASES } from './kept';

const today = () => JSON.parse(JSON.stringify(openApiDocument('today')));

describe.each(readdirSync(RELEASES))('release %s', (release) => {
  const read = (name: string) => readFileSync(join(RELEASES, release, name));
  const documented = read('documented.txt').toString().trim().split('\n');
  /** Its OpenAPI document, with only the routes that its docs showed and those that are public today. */
  const promised = () => {
    const document = JSON.parse(gunzipSync(read('openapi.json.gz')).toString());
    const held = new Set([...documented, ...publicRoutes(today())]);
    for (const [path, item] of Object.entries<any>(document.paths)) {
      for (const method of Object.keys(item))
        if (!held.has(`${method.toUpperCase()} ${path}`)) delete item[method];
      if (Object.keys(item).length === 0) delete document.paths[path];
    }
    return document;
  };

  test('its data folder opens whole', async () => {
    const { terminal, agent, attachment, tokens } = JSON.parse(read('facts.json').toString());
    const tandem = new TestTandem();
    cpSync(join(RELEASES, release, 'data'), tandem.dataFolder, { recursive: true });
    onTestFinished(() => endDurables(join(tandem.dataFolder, 'durable')));
    // Attachments expire, however well they are read.
    const copy = new Sqlite(join(tandem.dataFolder, 'tandem.db'));
    copy.prepare('UPDATE attachments SET stored_ms = ?').run(Date.now());
    // A kept folder can hold no repository, so one is made here and recorded as 0.1.0 did.
    const repository = makeRepository(join(tandem.home, 'shop'));
    const worktree = { path: join(tandem.home, 'shop.worktrees/fix'), repository, branch: 'tandem/fix' };
    git(repository, 'worktree', 'add', '-b', worktree.branch, worktree.path);
    commit(worktree.path, 'work');
    write(tandem.home, '.gitconfig', IDENTITY);
    copy
      .prepare(
        `UPDATE blocks SET cwd = :path, worktree_path = :path, worktree_repository = :repository, worktree_branch = :branch
         WHERE id = :terminal`,
      )
      .run({ ...worktree, terminal });
    copy.close();
    await tandem.start();
    const { owner } = tandem;
    const shown = async (path: string) => JSON.stringify(await owner.get(path));

    expect(tandem.services.store.warning).toBeUndefined();
    expect(tandem.rows('PRAGMA foreign_key_check')).toEqual([]);
    expect((await owner.get('panes')).panes.map(({ title }) => title).toSorted()).toEqual([
      'Agent',
      'Durable',
      'Terminal',
    ]);
    await tandem.shows(terminal, 'kept-42');
    expect(JSON.stringify(await owner.post('history/search', { query: 'kept' }))).toContain('echo kept-');
    expect((await owner.get(`panes/${agent}/transcript`)).entries).toContainEqual(
      expect.objectContaining({ text: 'A kept answer' }),
    );
    expect(await shown(`panes/${agent}/conversation`)).toContain('A kept draft');
    expect(await shown(`panes/${agent}/conversation`)).toContain('A kept message');
    expect(await shown(`/api/sessions/${agent}/subagents`)).toContain('Scout');
    expect(await owner.get(`attachments/${attachment}/original`)).toBe('A kept note');
    expect((await owner.get('extensions')).extensions).toContainEqual(
      expect.objectContaining({ name: 'notes', state: 'on' }),
    );
    expect(await shown('tool-instances')).toContain('docker://web');
    expect(await shown('conn/consents')).toContain('"box"');
    expect((await owner.as(tokens.device).send('GET', '/agentmux/viewer/hello')).status).toBe(200);
    expect((await owner.as(tokens.pane).send('POST', 'ptyshell/create')).status).toBe(200);
    const { worktrees } = await owner.get('worktrees');
    expect(worktrees).toMatchObject([{ ...worktree, block_ids: [terminal] }]);
    expect(await owner.post(`worktrees/${worktrees[0]!.id}/land`, { how: 'merge' })).toMatchObject({
      landed: true,
    });
    expect(git(repository, 'show', 'main:work')).toBe('text');
  });

  test("today's API is compatible with its own", () => {
    expect(breaks(promised(), today())).toEqual([]);
  });

  test('every route that its docs showed was in its OpenAPI document, and is still public', () => {
    const declared = documented.filter((route) => !isUndeclared(route));
    expect(publicRoutes(promised())).toEqual(expect.arrayContaining(declared));
    expect(publicRoutes(today())).toEqual(expect.arrayContaining(declared));
  });

  test('the routes that its docs showed outside that document are still served', async () => {
    const { owner } = await startTandem();
    await owner.patch('extensions/chat-terminal', { enabled: true });
    const unrouted = async (route: string) => {
      const [method = '', path = ''] = route.replace('{id}', 'unknown').split(' ');
      return /no route|No extension/.test(JSON.stringify((await owner.send(method, path)).body));
    };
    for (const route of documented.filter(isUndeclared)) expect(await unrouted(route), route).toBe(false);
    for (const route of ['GET /tool-instances/gone', 'GET /api/x/chat-terminal/gone'])
      expect(await unrouted(route), route).toBe(true);
  });

  const schema = (part: any) => part.content['application/json'].schema;
  const opening = (paths: any) => schema(paths['/api/v1/panes'].post.requestBody);
  test.each<[string, (paths: any) => unknown]>([
    ['/api/v1/devices is gone', (paths) => delete paths['/api/v1/devices']],
    ['cwd is gone', (paths) => delete opening(paths).properties.cwd],
    ['now requires cwd', (paths) => opening(paths).required.push('cwd')],
    ['has lost a choice', (paths) => opening(paths).properties.view.enum.pop()],
    ['is stricter', (paths) => opening(paths).properties.rows.maximum--],
    [
      'now requires page',
      (paths) => paths['/api/v1/panes'].get.parameters.push({ name: 'page', required: true }),
    ],
    [
      'block_id is gone',
      (paths) => delete schema(paths['/api/v1/panes'].post.responses[201]).properties.block_id,
    ],
  ])('a break is caught: %s', (said, change) => {
    const later = promised();
    change(later.paths);
    expect(breaks(promised(), later)).toEqual([expect.stringContaining(said)]);
  });
});
