// The box and the Send button for an outbox. Enter starts a new line, as a phone's keyboard leads one to expect.
import { ArrowUp, RotateCw } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useLayoutEffect, useRef } from 'react';
import { useStore } from 'zustand';
import { Alert } from '../../../ui/Alert';
import { isComposing } from '../../../ui/ime';
import type { Outbox } from './outbox';

interface Props {
  outbox: Outbox;
  label: string;
  placeholder: string;
  /** A password is being asked for. */
  prompted?: boolean;
  onSend: () => void;
  /** Buttons on either side of the box. */
  before?: ReactNode;
  after?: ReactNode;
  /** There is something to send even with no text. */
  laden?: boolean;
}

export function MessageField(props: Props): ReactNode {
  const { outbox, label, placeholder, prompted, onSend, before, after, laden } = props;
  const { text, sending, failure } = useStore(outbox.store);
  const box = useRef<HTMLTextAreaElement>(null);
  // Not every browser has `field-sizing`.
  useLayoutEffect(() => {
    const element = box.current;
    if (!element) return;
    element.style.height = '';
    if (text)
      element.style.height = `${element.scrollHeight + element.offsetHeight - element.clientHeight}px`;
  }, [text]);

  const ready = (text.trim() !== '' || laden) && !sending;
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey) || isComposing(event)) return;
    event.preventDefault();
    if (ready) onSend();
  };
  return (
    <>
      <Alert text={failure} />
      <div className="phone-message">
        {before}
        <textarea
          ref={box}
          className="field"
          rows={1}
          aria-label={label}
          placeholder={placeholder}
          value={text}
          onChange={({ target }) => outbox.write(target.value, prompted)}
          onKeyDown={onKeyDown}
        />
        {after}
        <button
          className="button primary"
          aria-label={failure ? 'Send again' : 'Send'}
          aria-busy={sending}
          disabled={!ready}
          // The keyboard stays up.
          onMouseDown={(event) => event.preventDefault()}
          onClick={onSend}
        >
          {failure ? <RotateCw /> : <ArrowUp />}
        </button>
      </div>
    </>
  );
}
