// Which conversation a running Gemini CLI is in, since `/clear` and `/resume` move it to another. Only its hooks are
// told, so Tandem's extension has one that writes the id to a file named after the pane.
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { quotePath } from '@system/paths';
import { replaceFile } from '@system/replace-file';
import { headOf } from '../../files';
import type { Surroundings, TextCli } from '../../text-interfaces/cli';
import { extensionIn, linkedHomeIn } from './linked-home';

const notesIn = (dataFolder: string): string => join(linkedHomeIn(dataFolder), 'panes');
const noteOf = ({ dataFolder, env }: Surroundings): string =>
  join(notesIn(dataFolder), env.TANDEM_PANE ?? 'none');

/** Gemini fills in `$GEMINI_SESSION_ID`. It sets `GEMINI_CLI` for its commands, so a Gemini among those writes nothing. */
function hookCommand({ system, dataFolder }: Surroundings): string {
  return system.os === 'windows'
    ? `if ($env:TANDEM_PANE -and -not $env:GEMINI_CLI) { Set-Content -LiteralPath (Join-Path ${quotePath(system, 'pwsh', notesIn(dataFolder))} $env:TANDEM_PANE) -Value $GEMINI_SESSION_ID }`
    : `[ -z "$TANDEM_PANE" ] || [ -n "$GEMINI_CLI" ] || echo $GEMINI_SESSION_ID >${quotePath(system, 'bash', notesIn(dataFolder))}/"$TANDEM_PANE"`;
}

export function installHook(around: Surroundings): void {
  const folder = join(extensionIn(linkedHomeIn(around.dataFolder)), 'hooks');
  for (const path of [folder, notesIn(around.dataFolder)]) mkdirSync(path, { recursive: true, mode: 0o700 });
  rmSync(noteOf(around), { force: true });
  const hook = [{ hooks: [{ name: 'tandem', type: 'command', command: hookCommand(around) }] }];
  replaceFile(
    join(folder, 'hooks.json'),
    JSON.stringify({ hooks: { SessionStart: hook, BeforeAgent: hook } }),
  );
}

export const followConversation: NonNullable<TextCli['follow']> = (around, shell, note) => {
  const read = (): void => note(headOf(noteOf(around)).trim());
  // Its title changes at each start, turn and question.
  shell.output.screen.onTitle(read);
  shell.stopped.on(() => {
    read();
    rmSync(noteOf(around), { force: true });
  });
};
