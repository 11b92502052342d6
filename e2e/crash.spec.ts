// Kills the app at seeded random moments under load. TANDEM_KILLS and TANDEM_SEED choose a longer or different run.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { type App, ELECTRON, PROMPT, ROOT } from './support/app';
import { expect, test } from './support/fixtures';

const KILLS = Number(process.env.TANDEM_KILLS ?? 3);
const SEED = Number(process.env.TANDEM_SEED ?? 20_261);
const LATEST_KILL_MS = 2500;

/** On a copy, so that it is the app itself that recovers the real files. */
function checkDatabase(app: App, copy: string): unknown {
  for (const name of readdirSync(app.dataFolder).filter((file) => file.startsWith('tandem.db'))) {
    cpSync(join(app.dataFolder, name), join(copy, name));
  }
  const script = `
    const db = require('better-sqlite3')(process.argv[1]);
    console.log(JSON.stringify([db.pragma('integrity_check'), db.pragma('foreign_key_check')]));`;
  const options = { cwd: ROOT, env: { ELECTRON_RUN_AS_NODE: '1' }, encoding: 'utf8' } as const;
  return JSON.parse(execFileSync(ELECTRON, ['-e', script, join(copy, 'tandem.db')], options));
}

test(`killed ${KILLS} times under load, the database stays sound and every pane comes back`, async ({
  app,
}) => {
  test.setTimeout(KILLS * 60_000);
  const lasting = [await app.focusedShell()];
  for (const edge of ['right', 'bottom']) {
    lasting.push((await app.owner.post('panes', { view: 'term', from: lasting.at(-1), edge })).block_id);
  }

  for (let round = 0; round < KILLS; round++) {
    const delay = createHash('sha256').update(`${SEED} ${round}`).digest().readUInt32BE() % LATEST_KILL_MS;
    for (const pane of lasting) await app.shows(pane, PROMPT);
    await app.owner.post(`shells/${lasting[0]}/keys`, { text: `yes "flood ${round}"\r` });
    await app.owner.post(`shells/${lasting[1]}/keys`, {
      text: `while :; do printf '\\e[31mred\\e[m %s\\n' $RANDOM; done\r`,
    });

    // Panes open, change and close until the kill cuts a call short. Only what was answered is owed.
    const opened = new Set<string>();
    const closed = new Set<string>();
    const { owner } = app;
    const churning = (async () => {
      for (let step = 0; ; step++) {
        const { block_id } = await owner.post('panes', { view: 'term', title: `churn ${step}` });
        if (step % 4 === 0) opened.add(block_id);
        await owner.post(`panes/${block_id}/drawer`);
        if (step % 4 === 0) continue;
        await owner.delete(`panes/${block_id}`);
        closed.add(block_id);
      }
    })().catch((error) => error);
    await app.page.waitForTimeout(delay);
    await app.end('SIGKILL');
    expect(await churning).toHaveProperty('code', expect.stringMatching(/^(ECONN|EPIPE)/));

    expect(checkDatabase(app, join(app.home, `copy-${round}`))).toEqual([[{ integrity_check: 'ok' }], []]);
    await app.launch();
    const back: string[] = (await app.owner.get('panes')).panes.map((pane: any) => pane.block_id);
    expect(back).toEqual(expect.arrayContaining([...lasting, ...opened]));
    expect(back.filter((id) => closed.has(id))).toEqual([]);
    await expect(app.panes).toHaveCount(lasting.length);
    for (const id of back) await app.shows(id, /── restored ──\n\$$/);
    for (const id of back.filter((other) => !lasting.includes(other))) await app.owner.delete(`panes/${id}`);
  }
});
