// The keys that a phone's keyboard lacks, and the digits that agents' menus ask for. Ctrl puts its letters in their place.
import './key-row.css';
import { ArrowDown, ArrowLeft, ArrowRight, ArrowUp, CornerDownLeft, Delete } from 'lucide-react';
import { type MouseEvent, type ReactNode, useState } from 'react';

type Key = [key: string, name: string, face?: ReactNode];

const LEADING: Key[] = [
  ['escape', 'Esc'],
  ['tab', 'Tab'],
  ['shift+tab', 'Shift+Tab', '⇧Tab'],
];
const TRAILING: Key[] = [
  ['left', 'Left', <ArrowLeft key="face" />],
  ['up', 'Up', <ArrowUp key="face" />],
  ['down', 'Down', <ArrowDown key="face" />],
  ['right', 'Right', <ArrowRight key="face" />],
  ['backspace', 'Backspace', <Delete key="face" />],
  ['enter', 'Enter', <CornerDownLeft key="face" />],
];
const DIGITS = Array.from('1234567890', (digit): Key => [digit, digit]);
/** The most used first, since the row scrolls. */
const CONTROLS = Array.from('CDZLRAEUWOBFGHIJKMNPQSTVXY[\\]', (letter): Key => [
  `ctrl+${letter.toLowerCase()}`,
  `Ctrl+${letter}`,
  `^${letter}`,
]);

/** A tap on a button would otherwise take the focus from the box, and put the on-screen keyboard away. */
export const keepFocus = (event: MouseEvent): void => event.preventDefault();

export function KeyRow({ onKey }: { onKey: (key: string) => void }): ReactNode {
  const [control, setControl] = useState(false);
  const button = ([key, name, face = name]: Key): ReactNode => (
    <button
      key={key}
      aria-label={name}
      onMouseDown={keepFocus}
      onClick={() => {
        setControl(false);
        onKey(key);
      }}
    >
      {face}
    </button>
  );
  return (
    <fieldset className="phone-keys" aria-label="Keys">
      <div key={String(control)} data-digits={!control || undefined}>
        {(control ? CONTROLS : DIGITS).map(button)}
      </div>
      <div>
        {LEADING.map(button)}
        <button aria-pressed={control} onMouseDown={keepFocus} onClick={() => setControl(!control)}>
          Ctrl
        </button>
        {TRAILING.map(button)}
      </div>
    </fieldset>
  );
}
