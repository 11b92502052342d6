// The masked box for a password prompt that an agent's command has stopped at. While it has the keyboard it stays,
// even if the prompt goes: otherwise the rest of a half-typed password would fall into the terminal and be echoed.
import { KeyRound } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react';
import { messageOf } from '@shared/errors';
import type { PaneState, SharingState, ShellState } from '@shared/state';
import { useWorkbench } from '../workbench';
import { converses, currentComposer, currentConversation, setDrawerFocused } from '../workspace/current';

type Secret = NonNullable<SharingState['secret']>;

interface Props {
  pane: PaneState;
  shell: ShellState;
  sharing: SharingState;
  drawerFocused: boolean;
}

export function SecretBox({ pane, shell, sharing, drawerFocused }: Props): ReactNode {
  const workbench = useWorkbench();
  const field = useRef<HTMLInputElement>(null);
  /** The keyboard came from the conversation, and goes back there. */
  const borrowed = useRef(false);
  const [text, setText] = useState('');
  const [failure, setFailure] = useState<string>();
  const [hasKeyboard, setHasKeyboard] = useState(false);
  /** The prompt that the box is for. It follows the shell's only while nothing has been typed for it. */
  const [secret, setSecret] = useState<Secret | null>(null);
  const [answered, setAnswered] = useState<number>();
  const waiting = sharing.secret?.prompt === answered ? null : sharing.secret;
  if (waiting !== secret && text === '' && (waiting || !hasKeyboard)) {
    setSecret(waiting);
    setFailure(undefined);
  }

  // Only from the drawer's own terminal, where the same keys would have gone to the same prompt, and from a
  // conversation in which nothing is being written, where they would have gone to the model.
  const offerKeyboard = useEffectEvent(() => {
    const composer = currentConversation(workbench.state)?.id === pane.id ? currentComposer(workbench) : null;
    const writing = document.activeElement?.closest(':read-write, .approval') ?? composer;
    const idle = composer?.value === '' && writing === composer;
    if ((drawerFocused || idle) && !workbench.state.dialog) field.current?.focus();
  });
  const prompt = secret?.prompt;
  useEffect(() => {
    if (prompt !== undefined) offerKeyboard();
  }, [prompt]);

  if (!secret) return null;
  const gone = waiting?.prompt !== secret.prompt;
  const leave = (): void => {
    setText('');
    if (!borrowed.current) return workbench.views.get(shell.id)?.terminal.focus();
    borrowed.current = false;
    setDrawerFocused(workbench, pane, false);
    currentComposer(workbench)?.focus();
  };
  const send = async (): Promise<void> => {
    if (gone) return leave();
    try {
      await workbench.client.call('shells.secret', { id: shell.id, text, prompt: secret.prompt });
      setAnswered(secret.prompt);
      leave();
    } catch (error) {
      setFailure(messageOf(error));
    }
  };
  const problem = gone ? 'That prompt is no longer waiting, so nothing will be sent.' : failure;
  return (
    <form
      className="secret-box"
      aria-label="Password prompt"
      onSubmit={(event) => {
        event.preventDefault();
        void send();
      }}
    >
      <div className="secret-row">
        <KeyRound />
        <input
          ref={field}
          className="field"
          type="password"
          autoComplete="off"
          aria-label={`Password for ${secret.program}`}
          placeholder={secret.text || 'Password'}
          value={text}
          onFocus={({ relatedTarget }) => {
            if (!drawerFocused) borrowed.current = converses(pane);
            else if (relatedTarget?.closest('[data-shell]')) borrowed.current = false;
            setHasKeyboard(true);
          }}
          onBlur={() => setHasKeyboard(!document.hasFocus())}
          onChange={(event) => setText(event.target.value)}
          onKeyDown={(event) => event.key === 'Escape' && leave()}
        />
        <button className={gone ? 'button' : 'button primary'}>{gone ? 'Close' : 'Send'}</button>
      </div>
      {problem ? (
        <p className="problem" role="alert">
          {problem}
        </p>
      ) : (
        <p className="muted">
          Goes only to <code>{secret.program}</code>. The agent never sees it
          {secret.sudo ? ', but can use sudo here until that expires.' : '.'}
        </p>
      )}
      {secret.sudo && !gone && (
        <label>
          <input
            type="checkbox"
            checked={sharing.endingSudo}
            onChange={(event) =>
              workbench.act('shells.endSudo', { id: shell.id, enabled: event.target.checked })
            }
          />
          End that when this command finishes
        </label>
      )}
    </form>
  );
}
