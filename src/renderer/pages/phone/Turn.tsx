// Who has a shell, and the button that takes it from its agent or hands it back.
import type { ReactNode } from 'react';
import type { SharingState, ShellState } from '@shared/state';
import { type Holder, holderOf } from '../../terminal/holder';
import { useAttempt } from '../../ui/Alert';
import { ask } from './ask';
import { useCanType } from './connection';
import { keepFocus } from './KeyRow';

export function Turn({ shell, sharing }: { shell: ShellState; sharing: SharingState | null }): ReactNode {
  const canType = useCanType();
  const [failure, attempt] = useAttempt();
  const words: Holder | undefined =
    shell.exitCode === null
      ? holderOf(shell, sharing)
      : { tone: 'quiet', text: `Exited with code ${shell.exitCode}` };
  const toggle = (): void =>
    attempt(ask(shell.takenOver ? 'shells.handBack' : 'shells.takeOver', { id: shell.id }));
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
