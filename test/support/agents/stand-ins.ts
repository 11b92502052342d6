// Stand-ins for the agents' text interfaces, which record how they were started and run each line that they are given.
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { PaneId } from '@shared/ids';
import { KnownProvider } from '@shared/providers';
import { startTandem, type TandemOptions } from '../tandem';

export const STAND_IN = String.raw`#!/bin/sh
printf '%s\0' "$@" > "$HOME/$TANDEM_PANE"
echo "$PWD $GEMINI_CLI_HOME" > "$HOME/$TANDEM_PANE.where"
echo "started $$"
while read -r line; do eval "$line"; done
`;

export async function withAgents(SHELL = '/bin/bash', settings?: TandemOptions['settings']) {
  const tandem = await startTandem({ settings, env: { SHELL, PATH: '/usr/bin:/bin' } });
  const write = (path: string, text: string) => {
    mkdirSync(dirname(join(tandem.home, path)), { recursive: true });
    writeFileSync(join(tandem.home, path), text, { mode: 0o755 });
  };
  for (const name of KnownProvider.options) write(`agents/${name}`, STAND_IN);
  appendFileSync(join(tandem.home, '.bash_profile'), 'PATH=~/agents:/usr/bin:/bin\n');
  write('.config/fish/config.fish', 'set -gx PATH ~/agents /usr/bin /bin\n');
  const pane = (id: PaneId) => tandem.services.panes.get(id);
  const argv = async (id: PaneId) => {
    await tandem.shows(id, `started ${pane(id).shell!.pid}`);
    return readFileSync(join(tandem.home, id), 'utf8').split('\0').slice(0, -1);
  };
  const where = (id: PaneId) => readFileSync(join(tandem.home, `${id}.where`), 'utf8').trim();
  const keep = (id: string) =>
    write(`.claude/projects/p/${id}.jsonl`, JSON.stringify({ type: 'user', cwd: tandem.home }));
  return { tandem, write, pane, argv, where, keep };
}
