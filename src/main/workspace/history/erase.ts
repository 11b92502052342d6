// Erasing for good: a shell's output and commands, or the whole history.
import { setTimeout } from 'node:timers/promises';
import { RequestError } from '@shared/errors';
import { isPowerShell } from '@system/programs';
import type { System } from '@system/system';
import type { Conversations } from '../../agents/conversation/conversations';
import type { Transcript } from '../../agents/conversation/transcript';
import type { Subagents } from '../../agents/subagents/subagents';
import { RETRY_MS } from '../../storage/database/database';
import type { Store } from '../../storage/database/store';
import { UNKNOWN_TEXT } from '../../terminal/commands/command';
import type { Shell } from '../../terminal/shells/shell';
import type { Pane } from '../panes/pane';
import type { Panes } from '../panes/panes';
import { eraseCards } from './cards';
import type { History } from './history';
import { wipeFor } from './wipe';

interface Keepers {
  system: System;
  store: Store;
  panes: Panes;
  history: History;
  conversations: Conversations;
  subagents: Subagents;
}

/** Bracketed paste gives away a line editor where there are no marks, as in a nested shell. */
function isEditingLine({ running, commands, output }: Shell): boolean {
  const atPrompt = commands.phase === 'prompt' || commands.phase === 'continuation';
  return running && (atPrompt || output.screen.modes.bracketedPaste);
}

/** The file holds an agent's last command. One that is on its way to the shell still needs it. */
function removeCommandFile(shell: Shell | undefined): void {
  if (!shell?.commands.sending) shell?.removeCommandFile();
}

/** What a pane remembers of its own shell: the command to offer again, and the text of a program's notification. */
function forgetProgram(panes: Panes, pane: Pane): void {
  const { provider, offer } = pane.record;
  // The offer to resume an agent is only its name.
  panes.update(pane, { offer: provider ? offer : null, running: null });
  pane.erasedProgram = pane.foreground?.pid;
  panes.setStatus(pane, pane.reported.status, null);
}

function transcriptsOf({ conversations, subagents }: Keepers, pane: Pane): Transcript[] {
  const steps = subagents.summaries(pane).map(({ id }) => subagents.find(pane, id).steps);
  return pane.record.view === 'agent' ? [conversations.of(pane).transcript, ...steps] : steps;
}

function stillStored(): RequestError {
  return new RequestError(
    500,
    'The text is still in the database, because the disk is full or another program has the file open. ' +
      'Tandem keeps trying to remove it for as long as it runs.',
  );
}

async function purge({ database }: Store): Promise<void> {
  if (!(await database.purge())) throw stillStored();
}

/** Rejects at the disk's first refusal, and goes on trying. */
function purgeWithCards(store: Store, transcripts: readonly Transcript[]): Promise<void> {
  return new Promise((resolve, reject) => {
    const refused = (): Promise<void> => {
      reject(stillStored());
      return setTimeout(RETRY_MS, undefined, { ref: false });
    };
    Promise.all(transcripts.map((transcript) => eraseCards(transcript, refused)))
      .then(() => purge(store))
      .then(resolve, reject);
  });
}

export function eraseShell(keepers: Keepers, pane: Pane, shell: Shell): Promise<void> {
  const { system, store, panes, history } = keepers;
  const { commands, output } = shell;
  // PowerShell's line editor and ConPTY remember which row they are on. Others move relative to the cursor.
  const inPlace = system.os === 'windows' || isPowerShell(shell.program);
  output.erase(
    wipeFor(output.screen, { editing: isEditingLine(shell), outputEnd: commands.last?.marks.end, inPlace }),
  );
  shell.durability?.erase();
  commands.forget();
  if (commands.current) commands.current.text = UNKNOWN_TEXT;
  history.forget(pane.id, shell.id);
  removeCommandFile(shell);
  if (shell !== pane.shell) return purgeWithCards(store, transcriptsOf(keepers, pane));
  forgetProgram(panes, pane);
  return purge(store);
}

export function clearHistory({ store, panes, history }: Keepers): Promise<void> {
  history.forgetAll();
  for (const pane of panes.all) removeCommandFile(pane.sharedShell);
  return purge(store);
}
