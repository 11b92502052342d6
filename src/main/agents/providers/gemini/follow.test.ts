import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startTandem } from '@test/support/tandem';
import { extensionIn, linkedHomeIn } from './linked-home';

test("a pane follows its Gemini to another conversation, and not a Gemini among that one's commands", async () => {
  const tandem = await startTandem();
  mkdirSync(join(tandem.home, 'bin'));
  const standIn = `#!/bin/sh\necho started\nwhile read -r title; do printf '\\033]0;%s\\007' "$title"; done\n`;
  writeFileSync(join(tandem.home, 'bin/gemini'), standIn, { mode: 0o755 });
  appendFileSync(join(tandem.home, '.bash_profile'), 'PATH=~/bin:$PATH\n');
  const pane = await tandem.openPane({ provider: 'gemini' });
  await tandem.shows(pane, 'started');
  const linked = linkedHomeIn(tandem.dataFolder);
  const { hooks } = JSON.parse(readFileSync(join(extensionIn(linked), 'hooks/hooks.json'), 'utf8'));
  /** As Gemini runs it. */
  const runHook = (id: string, env = {}) =>
    execFileSync('bash', ['-c', hooks.SessionStart[0].hooks[0].command.replace('$GEMINI_SESSION_ID', id)], {
      stdio: 'ignore',
      env: { HOME: tandem.home, PATH: process.env.PATH, TANDEM_PANE: pane, ...env },
    });

  const cleared = crypto.randomUUID();
  runHook(cleared);
  runHook(crypto.randomUUID(), { GEMINI_CLI: '1' });
  await tandem.type(pane, 'Ready\r');
  await expect.poll(() => tandem.services.panes.get(pane).record.conversationId).toBe(cleared);
  await tandem.owner.delete(`panes/${pane}`);
  expect(readdirSync(join(linked, 'panes'))).toEqual([]);
});
