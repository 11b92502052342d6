// `npm run keep-release`: uses a real instance until every table has rows, then keeps its data, its OpenAPI document
// and the manual's examples.
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import Sqlite from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { version } from '../../package.json';
import { Talk } from '../support/agents/talk';
import { pairDevice } from '../support/client';
import { install } from '../support/extensions/folder';
import { endDurables } from '../support/machines/leftovers';
import { PROMPT, startTandem } from '../support/tandem';
import { isUndeclared, publicRoutes, RELEASES, rowCounts } from './kept';

const update = (sessionUpdate: string, fields: object) => ({
  method: 'session/update',
  params: { sessionId: 's', update: { sessionUpdate, ...fields } },
});

/** The manual's scripts and settings, by page. */
function examples() {
  const docs = join(import.meta.dirname, '../../docs');
  const pages = readdirSync(docs)
    .filter((name) => name.endsWith('.md'))
    .map((page) => {
      const blocks = readFileSync(join(docs, page), 'utf8').matchAll(/^```(sh|js|jsonc?)\n([^]*?)^```/gm);
      return [page, [...blocks].map(([, language, text]) => ({ language, text }))] as const;
    });
  return Object.fromEntries(pages.filter(([, blocks]) => blocks.length > 0));
}

test(`keep release ${version}`, async () => {
  const kept = join(RELEASES, version);
  expect(existsSync(kept), 'A kept release is never made again').toBe(false);
  const answers = {
    initialize: [{ result: { protocolVersion: 1 } }],
    'session/new': [{ result: { sessionId: 's' } }],
  };
  const puppet = [
    'node',
    join(import.meta.dirname, '../support/agents/puppet.js'),
    '/dev/null',
    JSON.stringify(answers),
  ];
  const tandem = await startTandem({ settings: { 'agents.acp': { Puppet: puppet } } });
  const { owner, dataFolder, services } = tandem;
  onTestFinished(() => endDurables(join(dataFolder, 'durable')));

  const terminal = await tandem.openPane({ title: 'Terminal' });
  await tandem.shows(terminal, PROMPT);
  await owner.post(`shells/${terminal}/run`, { command: 'echo kept-$((6*7))' });
  await tandem.shows(await tandem.openPane({ title: 'Durable', durable: true }), PROMPT);
  const talk = new Talk(tandem, await tandem.openPane({ view: 'agent', provider: 'Puppet', title: 'Agent' }));
  await tandem.agent(talk.pane).post('ptyshell/create');
  const { id, name } = await owner.post('attachments/upload?name=note.txt', 'A kept note');
  const says = update('agent_message_chunk', { content: { type: 'text', text: 'A kept answer' } });
  await talk.send(JSON.stringify([says]));
  await talk.entry(({ text }) => text === 'A kept answer');
  await services.children.start(services.panes.get(talk.pane), {
    label: 'Scout',
    prompt: JSON.stringify([says]),
  });
  // The turn never ends, so this stays in the queue.
  await talk.post('messages', { text: 'A kept message', attachments: [{ id, name }] });
  await owner.patch(`panes/${talk.pane}/conversation`, {
    draft: 'A kept draft',
    draft_attachments: [{ id, name }],
  });
  await install(tandem, '');
  const device = await pairDevice(owner);
  await owner.post('tool-instances', { name: 'Web', connection: 'docker://web' });
  services.store.consents.set({ pane: talk.pane, connection: 'box' }, true);
  const openapi = await owner.get('openapi.json');
  const tokens = { pane: services.credentials.tokenOf(talk.pane), device: device.client.credential };
  await tandem.stop();

  const file = join(dataFolder, 'tandem.db');
  const sqlite = new Sqlite(file);
  const counts = rowCounts(sqlite);
  sqlite.exec('UPDATE instance SET local_port = 0, remote_port = 0; VACUUM');
  sqlite.close();
  expect(Object.keys(counts).filter((table) => counts[table] === 0)).toEqual([]);
  // At the same length, which keeps the file and the logs' offsets whole.
  const root = dirname(dataFolder);
  const database = readFileSync(file, 'latin1').replaceAll(root, '/gone'.padEnd(root.length, '-'));
  for (const trace of [hostname(), process.cwd()]) expect(database.includes(trace), trace).toBe(false);

  const undeclared = readdirSync(RELEASES)
    .flatMap((release) => readFileSync(join(RELEASES, release, 'documented.txt'), 'utf8').split('\n'))
    .filter(isUndeclared);
  mkdirSync(join(kept, 'data'), { recursive: true });
  writeFileSync(join(kept, 'data/tandem.db'), database, 'latin1');
  for (const folder of ['attachments', 'extensions'])
    cpSync(join(dataFolder, folder), join(kept, 'data', folder), { recursive: true });
  writeFileSync(
    join(kept, 'facts.json'),
    JSON.stringify({ terminal, agent: talk.pane, attachment: id, tokens }, null, 2),
  );
  writeFileSync(join(kept, 'openapi.json.gz'), gzipSync(JSON.stringify(openapi)));
  writeFileSync(join(kept, 'examples.json'), JSON.stringify(examples(), null, 2));
  const routes = new Set([...publicRoutes(openapi), ...undeclared]);
  writeFileSync(join(kept, 'documented.txt'), `${[...routes].join('\n')}\n`);
});
