// The masked box for a password prompt, which takes the compose box's place.
import type { ReactNode, RefObject } from 'react';
import { type EntryState, newsOf, type Secret } from '../../features/approvals/secret-entry';
import { submitTo } from '../../ui/submit';
import { keepFocus } from './KeyRow';

interface Props {
  secret: Secret;
  state: EntryState;
  field: RefObject<HTMLInputElement | null>;
  /** The person was typing in the box that this one replaced. */
  takesKeyboard: boolean;
  onWrite: (text: string) => void;
  onSend: () => void;
  onInterrupt: () => void;
  onClose: () => void;
}

export function SecretForm({ secret, state, field, takesKeyboard, ...on }: Props): ReactNode {
  const { phase, text } = state;
  const news = newsOf(state);
  const over = phase === 'checking' || phase === 'gone';
  return (
    <form aria-label="Password prompt" onSubmit={submitTo(phase === 'gone' ? on.onClose : on.onSend)}>
      <p className="phone-asker">
        <code className="clip">{secret.command ?? secret.program}</code>
        {phase === 'asking' ? 'asks' : 'asked'} for a password
      </p>
      <p className={news?.problem ? 'problem' : 'muted'} role={news?.problem ? 'alert' : undefined}>
        {news?.text ?? (
          <>
            Goes only to <code>{secret.program}</code>. No agent sees it
            {secret.sudo ? ', but one can use sudo here until that expires.' : '.'}
          </>
        )}
      </p>
      <div className="phone-compose">
        <input
          ref={field}
          className="field"
          type="password"
          autoComplete="off"
          // oxlint-disable-next-line jsx-a11y/no-autofocus -- it takes over a keyboard that is already open
          autoFocus={takesKeyboard}
          enterKeyHint="send"
          aria-label={`Password for ${secret.program}`}
          placeholder={secret.text || 'Password'}
          value={text}
          onChange={(event) => on.onWrite(event.target.value)}
        />
        {phase !== 'gone' && (
          <button
            type="button"
            className="button"
            onMouseDown={keepFocus}
            onClick={over ? on.onClose : on.onInterrupt}
          >
            {over ? 'Close' : 'Ctrl+C'}
          </button>
        )}
        <button
          className={phase === 'asking' ? 'button primary' : 'button'}
          aria-disabled={phase === 'sending' || phase === 'checking'}
          onMouseDown={keepFocus}
        >
          {phase === 'gone' ? 'Close' : 'Send'}
        </button>
      </div>
    </form>
  );
}
