// Agents in real tmux. Claude Code is the real one, against a scripted model.
import { readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { withAgents } from '@test/support/agents/stand-ins';
import { endDurables, REMOTE_DURABLES } from '@test/support/machines/leftovers';
import { BOX, startSshd } from '@test/support/machines/sshd';
import { prepareAgentHome } from '@test/support/models/home';
import { Pause } from '@test/support/models/script';
import { ModelServer } from '@test/support/models/server';
import { story } from '@test/support/story';
import type { Later } from '@test/support/system/scratch';
import { startTandem } from '@test/support/tandem';
import { until } from '@test/support/wait';
import { stateFiles } from '../providers/claude/state-files';

const TOUCH = { tool: 'Bash', input: { command: 'touch made' } };

async function setUp(later: Later, where: 'local' | 'ssh') {
  const model = await ModelServer.start();
  later(() => model.close());
  const sshd = where === 'ssh' ? await startSshd() : undefined;
  if (sshd) later(sshd.stop);
  const tandem = await startTandem({ later, settings: sshd?.settings });
  const home = sshd?.home ?? tandem.home;
  later(async () => {
    await tandem.stop();
    endDurables(sshd ? join(home, REMOTE_DURABLES) : join(tandem.dataFolder, 'durable'));
  });
  prepareAgentHome(home, model.url);
  const open = async (fields: object) => {
    const id = await tandem.openPane({ durable: true, connection: sshd && BOX, cwd: home, ...fields });
    const pane = () => tandem.services.panes.get(id);
    const status = () => {
      const { statuses } = tandem.services;
      return { ...statuses.of(pane()), permission: statuses.isAskingPermission(pane()) };
    };
    return {
      id,
      pane,
      status,
      becomes: (wanted: object) => expect.poll(status).toMatchObject(wanted),
      say: async (text: string) => {
        await tandem.type(id, `\x1b[200~${text}\x1b[201~`);
        await tandem.shows(id, new RegExp(`❯\\s${text}\n─`));
        await tandem.type(id, '\r');
      },
      /** It ignores keys for a moment after it asks. */
      answer: async (key: string, question: string) => {
        await tandem.shows(id, question);
        await until(
          async () => (await tandem.shows(id, '')).includes(question) && tandem.type(id, key),
          (asking) => !asking,
        );
      },
    };
  };
  return { model, tandem, home, open };
}

/** Waits, with no Tandem, until Claude Code has written that it is in this state. */
function untilWritten(home: string, status: string) {
  const folder = join(home, '.claude/sessions');
  return until(
    () => readdirSync(folder).filter((name) => name.endsWith('.json')),
    (names) =>
      names.some((name) => readFileSync(join(folder, name), 'utf8').includes(`"status":"${status}"`)),
  );
}

describe('Claude Code, launched in a durable pane,', () => {
  const scene = story(async (later) => {
    const all = await setUp(later, 'local');
    const [first, asking, ending] = [new Pause(), new Pause(), new Pause()];
    all.model
      .on('FIRST', { pause: first }, TOUCH, { text: 'Made it' })
      .on('AWAY', { pause: asking }, TOUCH, { pause: ending }, { text: 'Made it again' })
      .on('FAIL', { fail: 400 })
      .on('HANG', { pause: new Pause() });
    return { ...all, ...(await all.open({ provider: 'claude', prompt: 'FIRST' })), first, asking, ending };
  });

  test('goes through working, needs you and done', async () => {
    const { tandem, first, becomes, answer } = scene();
    await becomes({ status: 'working' });
    first.release();
    await becomes({ status: 'needs_input', message: 'Approve: touch made', permission: true });
    await answer('\r', 'Do you want to proceed?');
    await becomes({ status: 'done', permission: false });
    expect(tandem.services.inbox.all).toMatchObject([{ status: 'done' }, { message: 'Approve: touch made' }]);
  });

  test('asks, and finishes, while Tandem is away', async () => {
    const { tandem, home, asking, ending, say, becomes, answer } = scene();
    const away = async (pause: Pause, status: string) => {
      await becomes({ status: 'working' });
      await tandem.stop();
      pause.release();
      await untilWritten(home, status);
      await tandem.start();
    };
    await say('AWAY');
    await away(asking, 'waiting');
    await becomes({ status: 'needs_input', permission: true });
    await tandem.restart();
    await becomes({ status: 'needs_input', permission: true });
    await answer('\r', 'Do you want to proceed?');
    await away(ending, 'idle');
    await becomes({ status: 'done' });
  });

  test('is not done a second time after a restart, and fails when its model does', async () => {
    const { tandem, pane, say, becomes } = scene();
    tandem.services.statuses.noteSeen(pane());
    await tandem.restart();
    const moves: string[] = [];
    tandem.services.statuses.moved.on(({ status }) => moves.push(status));
    // Nothing else shows that the files have been read, and found to say nothing new.
    const read = vi.spyOn(stateFiles, 'read');
    onTestFinished(() => read.mockRestore());
    await expect.poll(() => read.mock.settledResults.at(-1)?.value).toMatchObject({ state: 'done' });
    await say('FAIL');
    await becomes({ status: 'failed', message: 'API Error: 400 A scripted failure.' });
    expect(moves).not.toContain('done');
  });

  test('is idle after the person has stopped it, and takes Shift+Enter for a new line', async () => {
    const { tandem, id, say, becomes } = scene();
    await say('HANG');
    await becomes({ status: 'working' });
    await tandem.type(id, '\x1b');
    await becomes({ status: 'idle' });
    await tandem.shows(id, /❯\sHANG\n─/);
    await tandem.type(id, '\n');
    await tandem.type(id, 'more');
    await tandem.shows(id, /❯\sHANG\n +more\n─/);
    await tandem.type(id, '\x03');
    await tandem.shows(id, /❯\s*\n─/);
  });

  test('is followed into another conversation', async () => {
    const { pane, say } = scene();
    const before = pane().record.conversationId;
    await say('/clear');
    await expect.poll(() => pane().record.conversationId).not.toBe(before);
  });
});

test.each(['local', 'ssh'] as const)(
  '%s: a claude that is typed, behind a wrapper and with a folder of its own, has a status and leaves the prompt clean',
  async (where) => {
    const { model, tandem, home, open } = await setUp(onTestFinished, where);
    const pause = new Pause();
    model.on('FIRST', { pause }, { text: 'Through' });
    renameSync(join(home, '.claude'), join(home, 'my config'));
    writeFileSync(
      join(home, 'my config/.claude.json'),
      readFileSync(join(home, '.claude.json')).toString().replace(home, '/nowhere'),
    );
    writeFileSync(join(home, 'wrapper'), 'CLAUDE_CONFIG_DIR=~/"my config" claude FIRST; echo left\n');
    const { id, becomes, say, answer } = await open({});
    await tandem.shows(id, /\$$/);
    await tandem.type(id, 'sh wrapper\r');
    await becomes({ status: 'needs_input', permission: true });
    await answer('\x1b[B', '❯ No, exit');
    await tandem.type(id, '\r');
    await becomes({ status: 'working' });
    await tandem.restart();
    pause.release();
    await becomes({ status: 'done' });
    await say('/exit');
    await tandem.shows(id, /\nleft\n.*\$$/);
    await tandem.type(id, 'echo clean\r');
    await tandem.shows(id, /\nleft\n\w*\$ echo clean\nclean\n\w*\$$/);
    await becomes({ status: 'idle' });
  },
);

test('an agent that tells its state in its title is still asking after a restart, and then done', async () => {
  const { tandem, pane, argv } = await withAgents();
  onTestFinished(async () => {
    await tandem.stop();
    endDurables(join(tandem.dataFolder, 'durable'));
  });
  const id = await tandem.openPane({ provider: 'gemini', durable: true });
  const state = () => [
    tandem.services.statuses.of(pane(id)).status,
    tandem.services.statuses.isAskingPermission(pane(id)),
  ];
  await until(() => pane(id).shell!.pid, Boolean);
  await argv(id);
  await tandem.type(id, `printf '\\033]0;✋  Action Required\\007'\r`);
  await expect.poll(state).toEqual(['needs_input', true]);
  await tandem.restart();
  expect(state()).toEqual(['needs_input', true]);
  await tandem.type(id, `printf '\\033]0;◇  Ready\\007'\r`);
  await expect.poll(state).toEqual(['done', false]);
});
