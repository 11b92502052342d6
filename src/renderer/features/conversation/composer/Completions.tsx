// The list of commands or files over the box. The keyboard stays in the box, which steers it.
// A native list cannot be steered so, or show descriptions.
/* oxlint-disable jsx-a11y/prefer-tag-over-role, jsx-a11y/click-events-have-key-events, jsx-a11y/interactive-supports-focus */
import type { ReactNode } from 'react';
import { revealRef } from '../../../ui/refs';
import type { Completion, CompletionList } from './use-completions';

interface Props {
  id: string;
  list: CompletionList;
  selected: number;
  onSelect: (index: number) => void;
  onChoose: (item: Completion) => void;
}

const show = (element: HTMLElement | null): void => element?.showPopover();

export function Completions({
  id,
  list: { name, items, note },
  selected,
  onSelect,
  onChoose,
}: Props): ReactNode {
  return (
    <div
      ref={show}
      popover="manual"
      role="presentation"
      className="composer-popup completions"
      onMouseDown={(event) => event.preventDefault()}
    >
      {items.length === 0 ? (
        <output>{note}</output>
      ) : (
        <div id={id} role="listbox" aria-label={name} tabIndex={0}>
          {items.map((item, index) => (
            <div
              key={index}
              id={`${id}-${index}`}
              ref={index === selected ? revealRef : undefined}
              role="option"
              aria-selected={index === selected}
              title={[`${item.label} ${item.hint ?? ''}`, item.description].join('\n').trim()}
              onPointerMove={() => onSelect(index)}
              onClick={() => onChoose(item)}
            >
              <code className="clip">
                {item.label} <span className="muted">{item.hint}</span>
              </code>
              <span className="clip muted">{item.description}</span>
            </div>
          ))}
        </div>
      )}
    </div>
  );
}
