// Which conversation a running Gemini CLI is in, since `/clear` and `/resume` move it to another. Only its hooks are
// told, so Tandem's extension has one that writes the id to a file named after the pane.
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { quotePath } from '@system/paths';
import { replaceFile } from '@system/replace-file';
import type { Shell } from '../../../terminal/shells/shell';
import { headOf } from '../../files';
import type { LaunchContext } from '../text-interface';
import { extensionIn, linkedHomeIn } from './linked-home';

const notesIn = (dataFolder: string): string => join(linkedHomeIn(dataFolder), 'panes');
const noteOf = ({ dataFolder, env }: LaunchContext): string =>
  join(notesIn(dataFolder), env.TANDEM_PANE ?? 'none');

/** Gemini fills in `$GEMINI_SESSION_ID`. It sets `GEMINI_CLI` for its commands, so a Gemini among those writes nothing. */
function hookCommand({ system, dataFolder }: LaunchContext): string {
  return system.os === 'windows'
    ? `if ($env:TANDEM_PANE -and -not $env:GEMINI_CLI) { Set-Content -LiteralPath (Join-Path ${quotePath(system, 'pwsh', notesIn(dataFolder))} $env:TANDEM_PANE) -Value $GEMINI_SESSION_ID }`
    : `[ -z "$TANDEM_PANE" ] || [ -n "$GEMINI_CLI" ] || echo $GEMINI_SESSION_ID >${quotePath(system, 'bash', notesIn(dataFolder))}/"$TANDEM_PANE"`;
}

export function installHook(context: LaunchContext): void {
  const folder = join(extensionIn(linkedHomeIn(context.dataFolder)), 'hooks');
  for (const path of [folder, notesIn(context.dataFolder)]) mkdirSync(path, { recursive: true, mode: 0o700 });
  rmSync(noteOf(context), { force: true });
  const hook = [{ hooks: [{ name: 'tandem', type: 'command', command: hookCommand(context) }] }];
  replaceFile(
    join(folder, 'hooks.json'),
    JSON.stringify({ hooks: { SessionStart: hook, BeforeAgent: hook } }),
  );
}

export function followConversation(context: LaunchContext, shell: Shell, note: (id: string) => void): void {
  const read = (): void => note(headOf(noteOf(context)).trim());
  // Its title changes at each start, turn and question.
  shell.output.screen.onTitle(read);
  shell.stopped.on(() => {
    read();
    rmSync(noteOf(context), { force: true });
  });
}
