// Password prompts in shells whose terminal is not Tandem's own: on an SSH host, or in tmux.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import type { ShellId } from '@shared/ids';
import { endDurables } from '@test/support/machines/leftovers';
import { sharedOn, withBox } from '@test/support/machines/on-box';
import { PROMPT, startTandem, type TestTandem } from '@test/support/tandem';

/** Its prompt does not say what it wants, so only the terminal's mode tells. */
const ASK = 'read -s -p "Key for vault: " word; echo';
const UNLOCK = `${ASK}; until [ -e go ]; do sleep 0.02; done; echo Sorry.; ${ASK}; echo "\${#word} letters"`;

async function answerTwice(tandem: TestTandem, shell: ShellId, home: string, sharing: () => unknown) {
  const answer = (text: string) => tandem.owner.send('POST', `/api/v1/shells/${shell}/secret`, { text });
  writeFileSync(join(home, 'unlock'), UNLOCK);
  await tandem.owner.post(`shells/${shell}/wait`, { until: 'ready' });
  expect(await tandem.owner.post(`shells/${shell}/run`, { command: 'bash unlock' })).toMatchObject({
    state: 'needs_secret',
  });
  expect(sharing()).toMatchObject({ secret: { command: 'bash unlock' } });
  expect((await answer('wrong-sesame')).status).toBe(200);
  expect(sharing()).toMatchObject({ secret: null, checkingSecret: true });
  expect((await answer('early-sesame')).status).toBe(409);
  writeFileSync(join(home, 'go'), '');
  await expect.poll(sharing).toMatchObject({ secret: { text: 'Key for vault:' }, checkingSecret: false });
  await answer('open sesame');
  await tandem.shows(shell, '11 letters');
  expect((await tandem.owner.get(`shells/${shell}/screen`)).lines.join()).not.toContain('sesame');
}

test('on an SSH host, a password is typed only while its prompt waits, and is never shown', async () => {
  const box = await withBox();
  const { shell } = await sharedOn(box);
  const { tandem, pane, sshd } = box;
  await answerTwice(tandem, shell, sshd.home, () => tandem.services.state().panes[pane]!.sharing);
});

test('in a durable shell, a password is typed only while its prompt waits, and is never shown', async () => {
  const tandem = await startTandem();
  onTestFinished(async () => {
    await tandem.stop();
    endDurables(join(tandem.dataFolder, 'durable'));
  });
  const pane = await tandem.openPane({ durable: true });
  await tandem.shows(pane, PROMPT);
  await answerTwice(
    tandem,
    pane,
    tandem.home,
    () => tandem.services.claims.findSharing(tandem.shell(pane))?.state,
  );
});
