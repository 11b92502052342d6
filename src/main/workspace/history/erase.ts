// Erasing for good: a shell's output and commands, or the whole history.
import { setTimeout } from 'node:timers/promises';
import { RequestError } from '@shared/errors';
import type { Common } from '../../storage/common';
import { RETRY_MS } from '../../storage/database/database';
import { damagedCopies } from '../../storage/database/salvage';
import { UNKNOWN_TEXT } from '../../terminal/commands/command';
import type { Shell } from '../../terminal/shells/shell';
import type { Pane } from '../panes/pane';
import type { Panes } from '../panes/panes';
import type { Statuses } from '../panes/statuses';
import type { Tracker } from '../panes/tracker';
import type { History } from './history';
import { wipeFor } from './wipe';

interface EraseOptions extends Common<'system' | 'store' | 'dataFolder' | 'notices'> {
  panes: Panes;
  tracker: Tracker;
  statuses: Statuses;
  inbox: { erase(pane: Pane): void; forgetCommands(pane?: Pane): void };
  history: History;
  /** An agent's tool cards repeat the shared shell's text. `refused` is awaited each time that the disk refuses. */
  conversations: { eraseCards(pane: Pane, refused: () => Promise<void>): Promise<void> };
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

function stillStored(): RequestError {
  return new RequestError(
    500,
    'The text is still in the database, because the disk is full or another program has the file open. ' +
      'Tandem keeps trying to remove it for as long as it runs.',
  );
}

/** A damaged database cannot be edited, and may have the only copy of something, so deleting it is the person's choice. */
function nameDamagedCopies({ dataFolder, notices }: EraseOptions): void {
  const copies = damagedCopies(dataFolder);
  if (copies.length === 0) return;
  const text = `What you erased may still be in ${copies.join(' and ')}, kept from a repair. Delete that from ${dataFolder} to finish.`;
  notices.post('damaged copies', 'warning', text, () => damagedCopies(dataFolder).length === 0);
}

async function purge(options: EraseOptions): Promise<void> {
  nameDamagedCopies(options);
  if (!(await options.store.database.purge())) throw stillStored();
}

/** Rejects at the disk's first refusal, and goes on trying. */
function purgeWithCards(options: EraseOptions, pane: Pane): Promise<void> {
  return new Promise((resolve, reject) => {
    const refused = (): Promise<void> => {
      reject(stillStored());
      return setTimeout(RETRY_MS, undefined, { ref: false });
    };
    options.conversations
      .eraseCards(pane, refused)
      .then(() => purge(options))
      .then(resolve, reject);
  });
}

export function eraseShell(options: EraseOptions, pane: Pane, shell: Shell): Promise<void> {
  const { system, tracker, statuses, history } = options;
  const { commands, output } = shell;
  output.erase(wipeFor(system, shell, isEditingLine(shell)));
  shell.durability?.erase();
  commands.forget();
  if (commands.current) commands.current.text = UNKNOWN_TEXT;
  history.forget(pane.id, shell.id);
  removeCommandFile(shell);
  if (shell !== pane.shell) {
    options.panes.update(pane, { drawerRunning: null, drawerOffer: null });
    options.inbox.forgetCommands(pane);
    return purgeWithCards(options, pane);
  }
  tracker.forgetProgram(pane);
  statuses.erase(pane);
  options.inbox.erase(pane);
  return purge(options);
}

export function clearHistory(options: EraseOptions): Promise<void> {
  const { panes, history } = options;
  history.forgetAll();
  options.inbox.forgetCommands();
  for (const pane of panes.all) removeCommandFile(pane.sharedShell);
  return purge(options);
}
