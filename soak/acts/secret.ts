// An agent's command stops at a silent prompt, and the person answers it.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { until } from '../../test/support/wait.ts';
import type { Act } from '../stage.ts';

/** Every secret starts with it, so one search also finds those of earlier acts. */
export const SECRET_PREFIX = 'never-stored-';

export function filesHolding(folder: string, text: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    try {
      if (entry.isDirectory()) return filesHolding(path, text);
      const bytes = entry.isFile() ? readFileSync(path) : undefined;
      return bytes?.includes(text) || bytes?.includes(text, 0, 'utf16le') ? [path] : [];
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') return [];
      throw error;
    }
  });
}

export const secret: Act = async (stage, dice) => {
  const { ledger, app } = stage;
  const { pane, agent, shell_id } = await stage.openShared();
  const viewer = await stage.watch(shell_id);
  const password = SECRET_PREFIX + dice.word();
  const digest = createHash('sha256').update(password).digest('hex');
  const command = `read -rsp 'Password: ' word; printf %s "$word" | sha256sum`;
  const asked = await agent.post('ptyshell/run', { command, timeout_ms: 30_000 });
  ledger.holds(8, 'a silent prompt is left to the person', asked.state === 'needs_secret', asked);

  if (dice.oneIn(2)) await stage.type(shell_id, `${password}\r`);
  else await stage.phone.post(`/agentmux/viewer/terminals/${shell_id}/input`, { text: `${password}\r` });
  ledger.did('secrets typed');
  const result = await agent.post('ptyshell/wait', { shell_id, until: 'done' });
  ledger.holds(8, 'the program gets the secret', result.output.includes(digest), result);
  await stage.seeOut(viewer, shell_id);
  const told = JSON.stringify([
    result,
    viewer.text,
    await agent.post('ptyshell/read', { shell_id }),
    await stage.owner.get(`shells/${shell_id}/commands`),
  ]);
  ledger.holds(8, 'no agent, viewer or history has the secret', !told.includes(SECRET_PREFIX), told);

  // Finding the output that followed it shows that the search works, and that the log has been written.
  await until(
    () => filesHolding(app.dataFolder, digest),
    (files) => files.length > 0,
    () => "A shell's output never reached the data folder.",
  );
  ledger.same(8, 'no file of the data folder has a secret', filesHolding(app.dataFolder, SECRET_PREFIX), []);
  await stage.close(pane);
};
