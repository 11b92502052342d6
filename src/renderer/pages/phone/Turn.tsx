// Who has a shell, and the button that takes it from its agent or hands it back.
import { type ReactNode, useState } from 'react';
import { messageOf } from '@shared/errors';
import type { SharingState, ShellState } from '@shared/state';
import { ask } from './ask';
import { useCanType } from './connection';
import { keepFocus } from './KeyRow';

function wordsFor(
  shell: ShellState,
  sharing: SharingState | null,
): { text: string; tone?: 'person' | 'agent' } | undefined {
  if (shell.exitCode !== null) return { text: `Exited with code ${shell.exitCode}` };
  if (sharing?.secret) return { text: 'Waiting for a password', tone: 'person' };
  if (sharing?.agentKeptWaiting === 'take_over')
    return { text: 'Agent is waiting for you to hand back', tone: 'person' };
  if (sharing?.agentKeptWaiting === 'draft')
    return { text: 'Agent is waiting: run or clear your line', tone: 'person' };
  if (shell.takenOver) return { text: 'You have taken over', tone: 'person' };
  if (shell.leased) return { text: 'Agent is using this shell', tone: 'agent' };
  return shell.agentJoined ? { text: 'Agent has joined this shell' } : undefined;
}

export function Turn({ shell, sharing }: { shell: ShellState; sharing: SharingState | null }): ReactNode {
  const canType = useCanType();
  const [failure, setFailure] = useState<string>();
  const words = wordsFor(shell, sharing);
  const toggle = (): void => {
    setFailure(undefined);
    ask(shell.takenOver ? 'shells.handBack' : 'shells.takeOver', { id: shell.id }).catch((error: unknown) =>
      setFailure(messageOf(error)),
    );
  };
  return (
    <>
      <p className="phone-turn" aria-live="polite" data-tone={failure ? 'problem' : words?.tone}>
        {failure ?? words?.text ?? (canType ? '' : 'Watching only')}
      </p>
      {canType && (shell.takenOver || (shell.agentJoined && shell.exitCode === null)) && (
        <button className="button" onMouseDown={keepFocus} onClick={toggle}>
          {shell.takenOver ? 'Hand back' : 'Take over'}
        </button>
      )}
    </>
  );
}
