// Who has a shared shell, in the words that the drawer's bar and a phone both use.
import type { SharingState, ShellState } from '@shared/state';

export interface Holder {
  tone: 'agent' | 'person' | 'quiet';
  text: string;
}

export function holderOf(shell: ShellState, sharing: SharingState | null): Holder | undefined {
  if (sharing?.secret) return { tone: 'person', text: 'Waiting for a password' };
  if (sharing?.agentKeptWaiting === 'take_over')
    return { tone: 'person', text: 'Agent is waiting for you to hand back' };
  if (sharing?.agentKeptWaiting === 'draft')
    return { tone: 'person', text: 'Agent is waiting: run or clear your line' };
  if (shell.takenOver) return { tone: 'person', text: 'You have taken over' };
  if (shell.leased) return { tone: 'agent', text: 'Agent is using this shell' };
  if (shell.exitCode !== null || !shell.agentJoined) return undefined;
  return { tone: 'quiet', text: 'Agent has joined this shell' };
}
