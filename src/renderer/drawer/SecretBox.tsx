// The masked box for a password prompt that an agent's command has stopped at.
import { KeyRound } from 'lucide-react';
import { type FocusEvent, type ReactNode, useEffectEvent, useLayoutEffect, useRef, useState } from 'react';
import type { PaneState, SharingState, ShellState } from '@shared/state';
import { useWorkbench } from '../workbench';
import { setDrawerFocused } from '../workspace/current';
import { newsOf } from './secret-entry';
import { useKeyboardOffer, withoutKeyboard } from './use-keyboard-offer';
import { useSecretEntry } from './use-secret-entry';

interface Props {
  pane: PaneState;
  shell: ShellState;
  sharing: SharingState;
  drawerFocused: boolean;
}

export function SecretBox({ pane, shell, sharing, drawerFocused }: Props): ReactNode {
  const workbench = useWorkbench();
  const field = useRef<HTMLInputElement>(null);
  /** Where the keyboard came from, for as long as the box has it. */
  const lender = useRef<{ element: EventTarget | null; inDrawer: boolean }>(undefined);
  const [hasKeyboard, setHasKeyboard] = useState(false);
  const [entry, state] = useSecretEntry(sharing, field);
  const { secret, text, phase } = state;

  const borrow = (element: EventTarget | null): void => {
    lender.current ??= { element, inDrawer: drawerFocused };
    setHasKeyboard(true);
    entry.setInUse(true);
  };
  const release = (): void => {
    lender.current = undefined;
    setHasKeyboard(false);
    entry.setInUse(false);
  };
  const giveBack = (): void => {
    const from = lender.current;
    if (!from) return;
    release();
    field.current?.blur();
    setDrawerFocused(workbench, pane, from.inDrawer);
    if (from.element instanceof HTMLElement && from.element.isConnected) from.element.focus();
    else if (from.inDrawer) workbench.views.get(shell.id)?.terminal.focus();
  };
  const [hindrance, withdrawOffer] = useKeyboardOffer(
    pane,
    phase === 'asking' && !hasKeyboard ? secret?.prompt : undefined,
    () => {
      // A window in the background is sent no focus event.
      borrow(document.activeElement);
      field.current?.focus();
    },
  );
  const closed = useEffectEvent(giveBack);
  useLayoutEffect(() => {
    if (!secret) closed();
  }, [secret]);

  if (!secret) return null;
  const dismiss = (): void => {
    withdrawOffer(secret.prompt);
    giveBack();
    entry.dismiss();
  };
  const onBlur = ({ relatedTarget }: FocusEvent): void => {
    // The active element stays the same while the whole window loses the focus.
    if (field.current?.form?.contains(relatedTarget ?? document.activeElement)) return;
    withdrawOffer(secret.prompt);
    release();
  };
  const news = newsOf(state);
  return (
    <form
      className="secret-box"
      aria-label="Password prompt"
      onSubmit={(event) => {
        event.preventDefault();
        if (phase === 'gone') return entry.dismiss();
        void entry.send((typed, prompt) =>
          workbench.client.call('shells.secret', { id: shell.id, text: typed, prompt }),
        );
      }}
    >
      <p className="secret-asker">
        <code className="clip" title={secret.command ?? undefined}>
          {secret.command ?? secret.program}
        </code>
        asks for a password
      </p>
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
          onFocus={({ relatedTarget }) => borrow(relatedTarget)}
          onBlur={onBlur}
          onChange={(event) => entry.write(event.target.value)}
          onKeyDown={(event) => {
            if (event.key !== 'Escape') return;
            // In a conversation, an Esc that nothing has used interrupts the agent.
            event.preventDefault();
            dismiss();
          }}
        />
        <button
          className={phase === 'asking' ? 'button primary' : 'button'}
          aria-disabled={phase === 'sending' || phase === 'checking'}
          onMouseDown={(event) => event.preventDefault()}
          onBlur={onBlur}
        >
          {phase === 'gone' ? 'Close' : 'Send'}
        </button>
      </div>
      {phase === 'asking' && !hasKeyboard && (
        <p className="secret-apart" role="alert">
          {withoutKeyboard(hindrance)}
        </p>
      )}
      <p className={news?.problem ? 'problem' : 'muted'} role={news?.problem ? 'alert' : undefined}>
        {news?.text ?? (
          <>
            Goes only to <code>{secret.program}</code>. The agent never sees it
            {secret.sudo ? ', but can use sudo here until that expires.' : '.'}
          </>
        )}
        {hasKeyboard && <span className="muted"> Esc gives the keyboard back.</span>}
      </p>
      {secret.sudo && phase !== 'gone' && (
        <label>
          <input
            type="checkbox"
            checked={sharing.endingSudo}
            onBlur={onBlur}
            onChange={(event) => {
              workbench.act('shells.endSudo', { id: shell.id, enabled: event.target.checked });
              field.current?.focus();
            }}
          />
          End that when this command finishes
        </label>
      )}
    </form>
  );
}
