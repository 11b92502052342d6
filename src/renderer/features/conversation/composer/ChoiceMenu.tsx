// A switch in the composer's footer for something that the provider lists: its permission mode, or its model.
import { Check, ChevronDown, type LucideIcon } from 'lucide-react';
import { type ReactNode, useEffect, useId, useRef, useState } from 'react';
import type { Choice } from '@shared/transcript';
import { onEnter } from '../../../ui/ime';
import { moveFocus } from '../../../ui/menu-keys';
import type { Listing } from './use-listing';

interface Props {
  /** What is chosen, such as "Model". */
  label: string;
  icon: LucideIcon;
  choices: readonly Choice[];
  chosen: string | undefined;
  /** What the button says. */
  current: string;
  provider: string;
  /** A name that is not listed can be typed. */
  open?: boolean;
  listing: Listing;
  onChoose: (id: string) => void;
}

/** Some agents list hundreds of models, and typing finds the rest. */
const SHOWN_CHOICES = 100;

export function ChoiceMenu(props: Props): ReactNode {
  const { label, icon: Icon, choices, chosen, current, provider, open, listing, onChoose } = props;
  const id = useId();
  const popup = useRef<HTMLDivElement>(null);
  const [showing, setShowing] = useState(false);
  const [typed, setTyped] = useState('');
  const listed = choices.length > 0;
  useEffect(() => {
    const first = ['input', '[aria-checked=true]', 'button'].map((wanted) =>
      popup.current?.querySelector<HTMLElement>(wanted),
    );
    if (showing) (first.find(Boolean) ?? popup.current)?.focus();
  }, [showing, listed]);

  const name = typed.trim();
  const words = name.toLowerCase().split(/\s+/);
  const matches = choices.filter((each) =>
    words.every((word) => `${each.id} ${each.name}`.toLowerCase().includes(word)),
  );
  const unlisted =
    /^\S+$/.test(name) && !choices.some((each) => each.id === name)
      ? [{ id: name, name: `Use “${name}”` }]
      : [];
  const shown: Choice[] = [...matches.slice(0, SHOWN_CHOICES), ...unlisted];
  const choose = (choice: Choice | undefined): void => {
    if (!choice) return;
    popup.current?.hidePopover();
    onChoose(choice.id);
  };
  const chooseTyped = (): void => {
    if (name) choose(matches.find((each) => each.id === name) ?? shown[0]);
  };
  const plural = `${label.toLowerCase()}s`;
  return (
    <span className="composer-choice">
      <button
        className="composer-quiet choice-button"
        aria-label={`${label}: ${current}`}
        aria-haspopup="menu"
        title={label}
        popoverTarget={id}
      >
        <Icon />
        <span className="clip">{current}</span>
        <ChevronDown />
      </button>
      <div
        id={id}
        ref={popup}
        popover="auto"
        tabIndex={-1}
        className="composer-popup choices"
        role="presentation"
        onKeyDown={(event) =>
          (event.target instanceof HTMLInputElement && !event.key.startsWith('Arrow')) || moveFocus(event)
        }
        onBlur={({ currentTarget, relatedTarget }) => {
          const stays = currentTarget.parentElement?.contains(relatedTarget);
          if (relatedTarget && !stays) queueMicrotask(() => currentTarget.hidePopover());
        }}
        onToggle={({ newState }) => {
          setShowing(newState === 'open');
          setTyped('');
          if (newState === 'open') listing.start();
        }}
      >
        {open && (
          <input
            className="field"
            aria-label={`Find a ${label.toLowerCase()}`}
            placeholder="Find one, or type its name"
            spellCheck={false}
            value={typed}
            onChange={(event) => setTyped(event.target.value)}
            onKeyDown={(event) => onEnter(chooseTyped)(event)}
          />
        )}
        {shown.length > 0 ? (
          <div role="menu" aria-label={`${label}s`}>
            {shown.map((each) => (
              <button
                key={each.id}
                role="menuitemradio"
                aria-checked={each.id === chosen}
                onPointerMove={(event) => open || event.currentTarget.focus()}
                onClick={() => choose(each)}
              >
                <Check />
                <span>{each.name}</span>
                {each.description && <small className="muted">{each.description}</small>}
              </button>
            ))}
          </div>
        ) : (
          <output>
            {listed
              ? 'None matches.'
              : listing.loading
                ? `Asking ${provider} for its ${plural}…`
                : `${provider} has listed no ${plural}.`}
          </output>
        )}
      </div>
    </span>
  );
}
