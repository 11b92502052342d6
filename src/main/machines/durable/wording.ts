// What is said about a durable shell, to the person and to tmux.
import type { Appearance } from '@shared/terminal/appearance';
import type { Ended } from '@system/run';
import { lastWords } from '../run';
import { SSH_FAILED } from '../ssh/ssh';

export function tmuxWanted(where: string): string {
  return `Keeping a shell running after quit needs tmux 3.0 or later on ${where}. Install it with "sudo apt install tmux", "sudo dnf install tmux" or "brew install tmux".`;
}

export function foundAgain(count: number): string {
  return count === 1
    ? 'Tandem found 1 shell that was kept running but had lost its pane. It is in a new tab, as a private pane; close that to end it.'
    : `Tandem found ${count} shells that were kept running but had lost their panes. Each is in a new tab, as a private pane; close that to end it.`;
}

export function complaint(host: string | undefined, ended: Ended): string {
  if (ended.code === null && ended.errors) return ended.errors;
  const said = lastWords(ended);
  const lost = host && ended.code === SSH_FAILED ? `Not connected to ${host}` : 'Not attached to tmux';
  return said ? `${lost} (${said}).` : `${lost}.`;
}

/** tmux answers a program's colour queries from this. */
export function styleOf({ foreground, background }: Appearance): string {
  const colour = (text: string): string => /^#[\da-f]{6}/i.exec(text)?.[0] ?? 'default';
  return `fg=${colour(foreground)},bg=${colour(background)}`;
}
