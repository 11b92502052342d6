// The database is damaged, or locked by another program, between two starts.
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { FILE_PAGE_BYTES, overwritePage, pagesWith } from '../../test/support/storage/damage.ts';
import type { Dice } from '../dice.ts';
import { type Act, PROMPT, type Stage } from '../stage.ts';
import { startedWith } from '../system.ts';

/** The first bytes of the pages that hold no row of their own: those of indexes, and the upper pages of tables. */
const ROWLESS = [2, 5, 10];

const paneIds = async ({ owner }: Stage): Promise<string[]> =>
  (await owner.get('panes')).panes.map(({ block_id }) => block_id).toSorted();

/** Opens what a clean-up could lose, and gives the check that it is all there after the restart. */
async function stake(stage: Stage, dice: Dice): Promise<{ printed: string; check: () => Promise<void> }> {
  const { ledger } = stage;
  const [printed, content] = [dice.word(), dice.word()];
  const [plain, durable, talk] = await Promise.all([
    stage.open({ view: 'term' }),
    stage.open({ view: 'term', durable: true }),
    stage.open({ view: 'agent' }),
  ]);
  await stage.type(plain, `seq -f %g-${printed} 20000\r`);
  await stage.type(durable, 'sleep 600\r');
  const file = await stage.owner.post('attachments/upload?name=notes.txt', content);
  await stage.owner.patch(`panes/${talk}/conversation`, { draft: content, draft_attachments: [file] });
  await stage.shows(plain, new RegExp(`20000-${printed}\n\\$$`));
  const sleeping = () =>
    startedWith('TANDEM_PANE', durable).flatMap(({ name, pid }) => (name === 'sleep' ? pid : []));
  await ledger.becomes(11, 'a durable shell runs its command', async () => [sleeping().length, 1]);
  const [panes, before] = [await paneIds(stage), sleeping()];

  const check = async () => {
    const { owner, phone } = stage;
    stage.rendererKills = [];
    ledger.same(11, 'every pane comes back', await paneIds(stage), panes);
    ledger.same(11, 'a phone stays paired', (await phone.send('GET', '/agentmux/viewer/hello')).status, 200);
    ledger.same(11, 'an attachment stays', await owner.get(`attachments/${file.id}/original`), content);
    ledger.same(11, 'a draft stays', (await owner.get(`panes/${talk}/conversation`)).draft, content);
    ledger.same(11, "a durable shell's command runs on", sleeping(), before);
    await ledger.becomes(11, 'a durable shell is found again', async () => {
      await owner.post(`shells/${durable}/keys`, { text: '\x03' });
      return [sleeping(), []];
    });
    await stage.shows(plain, `20000-${printed}`);
    await stage.shows(stage.front, PROMPT);
    await owner.delete('notices/database');
    await stage.show(stage.front);
    await Promise.all([plain, durable, talk].map((pane) => stage.close(pane)));
  };
  return { printed, check };
}

/** One page is overwritten: the header, one that others hang from, or one of a log. */
export const damage: Act = async (stage, dice) => {
  const { app, ledger } = stage;
  const { printed, check } = await stake(stage, dice);
  await app.end('SIGTERM');
  const file = readFileSync(app.database);
  const all = Array.from({ length: file.length / FILE_PAGE_BYTES }, (_, index) => index + 1);
  const rowless = all.filter((page) => ROWLESS.includes(file[(page - 1) * FILE_PAGE_BYTES]!));
  const ofLog = pagesWith(app.database, `\n${dice.between(1000, 9000)}-${printed}`);
  const page = dice.pick(dice.pick([[1], rowless, ofLog].filter((pages) => pages.length > 0)));
  overwritePage(app.database, page, dice.pick([0, 0xa5]));
  const damaged = readFileSync(app.database);
  ledger.did('databases damaged');

  await app.start();
  await check();
  // SQLite cannot tell that the last page of a row is wrong, and then there is nothing to repair.
  const kept = readdirSync(app.dataFolder).filter((name) => name.startsWith('tandem.db.damaged-'));
  const paths = kept.map((name) => join(app.dataFolder, name));
  const isKept = paths.some((path) => readFileSync(path).equals(damaged));
  ledger.holds(11, 'the damaged file is kept', isKept || (kept.length === 0 && page !== 1), { page, kept });
  if (isKept) ledger.did('databases repaired');
  for (const path of paths) rmSync(path);
};

/** The app starts once while it cannot read the database. */
export const lock: Act = async (stage, dice) => {
  const { app, ledger } = stage;
  const { check } = await stake(stage, dice);
  await app.end('SIGTERM');
  await app.whileDatabaseIsLocked(async () => {
    await app.start();
    const panes = await paneIds(stage);
    ledger.holds(
      11,
      'a start without the database has a shell of its own',
      !panes.includes(stage.front),
      panes,
    );
    await stage.shows(panes[0]!, PROMPT);
    await app.end('SIGTERM');
  });
  ledger.did('starts with the database locked');
  await app.start();
  await check();
};
