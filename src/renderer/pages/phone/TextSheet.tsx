// A terminal's text, held still, where the phone's own selection and Copy work on it.
import type { Terminal } from '@xterm/xterm';
import { type ReactNode, useLayoutEffect, useRef, useState } from 'react';
import { modalRef } from '../../ui/refs';

/** From line `from` of the buffer to its end, with wrapped lines joined again. */
function textOf({ buffer: { active } }: Terminal, from: number): string {
  let text = '';
  for (let index = from; index < active.length; index++) {
    const continues = active.getLine(index + 1)?.isWrapped;
    const line = active.getLine(index)?.translateToString(true) ?? '';
    text += continues ? line : `${line.trimEnd()}\n`;
  }
  return text.trimEnd();
}

export function TextSheet({ terminal, onClose }: { terminal: Terminal; onClose: () => void }): ReactNode {
  const [{ all, screen, scrolledTo }] = useState(() => {
    const { baseY, viewportY } = terminal.buffer.active;
    return {
      all: textOf(terminal, 0),
      screen: textOf(terminal, baseY),
      scrolledTo: baseY ? viewportY / baseY : 1,
    };
  });
  const [outcome, setOutcome] = useState('Hold a word to select from it.');
  const text = useRef<HTMLPreElement>(null);
  useLayoutEffect(() => {
    text.current?.scrollTo(0, text.current.scrollHeight * scrolledTo);
  }, [scrolledTo]);

  const copy = async (wanted: string): Promise<void> => {
    try {
      await navigator.clipboard.writeText(wanted);
      setOutcome('Copied.');
    } catch {
      setOutcome('The browser would not copy it. Select the text instead.');
    }
  };
  return (
    <dialog className="phone-sheet" aria-label="Terminal text" ref={modalRef} onClose={onClose}>
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls by keyboard */}
      <pre ref={text} tabIndex={0} data-autofocus>
        {all}
      </pre>
      <output className="muted">{outcome}</output>
      <div>
        <button className="button" onClick={() => void copy(screen)}>
          Copy screen
        </button>
        <button className="button" onClick={() => void copy(all)}>
          Copy all
        </button>
        <button className="button primary" onClick={onClose}>
          Done
        </button>
      </div>
    </dialog>
  );
}
