// Typing into a shell from a phone. Text is composed in a box and sent whole, because a predictive keyboard rewrites
// what it has already typed, which a terminal cannot take back.
import { memoize } from 'es-toolkit';
import { SendHorizontal, TextCursorInput } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { useStore } from 'zustand';
import type { ShellId } from '@shared/ids';
import type { SharingState, ShellState } from '@shared/state';
import { useSecretEntry } from '../../features/approvals/use-secret-entry';
import { disarm, linesOf } from '../../terminal/paste-text';
import { Alert } from '../../ui/Alert';
import { onEnter } from '../../ui/ime';
import { ask } from './ask';
import { link } from './connection';
import { DoubleTapFilter } from './double-tap';
import { keepFocus, KeyRow } from './KeyRow';
import { SecretForm } from './SecretForm';
import { ShellBox } from './shell-box';

/** The keys that act on a line, and so are sent after what is in the box. */
const LINE_KEYS = ['enter', 'tab'];

/** Boxes outlast a visit to another pane. */
const boxOf = memoize(
  (shell: ShellId) =>
    new ShellBox((typed, until) => link.call('viewer.input', { block_id: shell, ...typed }, until)),
);

/** Several lines go as a paste where the program understands one, so that none runs before the last. */
function asTyped(draft: string, bracketedPaste: boolean): string {
  const lines = linesOf(disarm(draft));
  return lines.length > 1 && bracketedPaste ? `\x1b[200~${lines.join('\r')}\x1b[201~` : lines.join('\r');
}

interface Props {
  shell: ShellState;
  sharing: SharingState | null;
  bracketedPaste: () => boolean;
  onSent: () => void;
}

export function Typing({ shell: { id, generation }, sharing, bracketedPaste, onSent }: Props): ReactNode {
  const box = boxOf(id);
  const { draft, problem } = useStore(box.store);
  const [hasKeyboard, setHasKeyboard] = useState(false);
  const [[taps, rowTaps]] = useState(() => [new DoubleTapFilter(), new DoubleTapFilter()] as const);
  const secretField = useRef<HTMLInputElement>(null);
  const [entry, secretState] = useSecretEntry(sharing, secretField);
  const { secret } = secretState;

  const send = (key: string | undefined, text: string): Promise<void> => {
    onSent();
    return box.send({ text: asTyped(text, bracketedPaste()), key, generation });
  };
  const moveOn = (): void => {
    taps.reset();
    rowTaps.reset();
  };
  const submit = (): void => void taps.run(() => send('enter', draft));
  const press = (key: string): void => {
    const text = LINE_KEYS.includes(key) ? draft : '';
    // A key may be pressed quickly on purpose, so only the Enter that sent a line ignores a second tap.
    if (key === 'enter' && text) return void rowTaps.run(() => send(key, text));
    if (key === 'enter' && rowTaps.tooSoon) return;
    moveOn();
    void send(key, text);
  };
  const sendSecret = (text: string, prompt: number): Promise<unknown> =>
    ask('shells.secret', { id, text, prompt, generation }, 'the password');

  return (
    <div
      className="phone-typing"
      onFocus={({ target }) => setHasKeyboard(target.matches('.field'))}
      onBlur={() => setHasKeyboard(false)}
    >
      <Alert text={problem} />
      {!secret && <KeyRow onKey={press} />}
      {secret ? (
        <SecretForm
          secret={secret}
          state={secretState}
          field={secretField}
          takesKeyboard={hasKeyboard}
          onWrite={(text) => {
            moveOn();
            entry.write(text);
          }}
          onSend={() => void taps.run(() => entry.send(sendSecret))}
          onInterrupt={() => void send('ctrl+c', '')}
          onClose={() => void taps.run(() => entry.dismiss())}
        />
      ) : (
        <div className="phone-compose">
          <textarea
            className="field"
            aria-label="Text for the shell"
            placeholder="Command or answer"
            rows={Math.min(4, draft.split('\n').length)}
            // oxlint-disable-next-line jsx-a11y/no-autofocus -- it takes over a keyboard that is already open
            autoFocus={hasKeyboard}
            autoCapitalize="off"
            autoComplete="off"
            autoCorrect="off"
            spellCheck={false}
            enterKeyHint="send"
            value={draft}
            onChange={({ target: { value } }) => {
              moveOn();
              box.write(value);
            }}
            onKeyDown={onEnter(() => submit())}
          />
          <button
            className="button"
            aria-label="Type without Enter"
            title="Type without Enter"
            disabled={draft === ''}
            onMouseDown={keepFocus}
            onClick={() => void send(undefined, draft)}
          >
            <TextCursorInput />
          </button>
          <button className="button primary" aria-label="Send" onMouseDown={keepFocus} onClick={submit}>
            <SendHorizontal />
          </button>
        </div>
      )}
    </div>
  );
}
