// The list of slash commands over the box. The keyboard stays in the box, which steers it.
// A native list cannot be steered so, or show descriptions.
/* oxlint-disable jsx-a11y/prefer-tag-over-role, jsx-a11y/click-events-have-key-events, jsx-a11y/interactive-supports-focus */
import type { ReactNode } from 'react';
import { revealRef } from '../../../ui/refs';
import type { SlashCommand } from './slash';

interface Props {
  id: string;
  commands: SlashCommand[];
  selected: number;
  /** What to say when there are none. */
  note: string;
  onSelect: (index: number) => void;
  onChoose: (command: SlashCommand) => void;
}

const show = (element: HTMLElement | null): void => element?.showPopover();

export function Completions({ id, commands, selected, note, onSelect, onChoose }: Props): ReactNode {
  return (
    <div
      ref={show}
      popover="manual"
      role="presentation"
      className="composer-popup completions"
      onMouseDown={(event) => event.preventDefault()}
    >
      {commands.length === 0 ? (
        <output>{note}</output>
      ) : (
        <div id={id} role="listbox" aria-label="Commands" tabIndex={0}>
          {commands.map((command, index) => (
            <div
              key={index}
              id={`${id}-${index}`}
              ref={index === selected ? revealRef : undefined}
              role="option"
              aria-selected={index === selected}
              title={[`/${command.name} ${command.hint ?? ''}`, command.description].join('\n').trim()}
              onPointerMove={() => onSelect(index)}
              onClick={() => onChoose(command)}
            >
              <code className="clip">
                /{command.name} <span className="muted">{command.hint}</span>
              </code>
              <span className="clip muted">{command.description}</span>
            </div>
          ))}
        </div>
      )}
    </div>
  );
}
