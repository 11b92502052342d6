// The switch for the provider's permission mode.
import { Check, ChevronDown, Shield } from 'lucide-react';
import { type ReactNode, useEffect, useId, useRef, useState } from 'react';
import type { ConversationState } from '@shared/transcript';
import { moveFocus } from '../../../ui/menu-keys';
import type { Listing } from './use-listing';

interface Props {
  conversation: ConversationState;
  listing: Listing;
  onChoose: (mode: string) => void;
}

export function ModeMenu({ conversation, listing, onChoose }: Props): ReactNode {
  const { modes, mode, provider_name } = conversation;
  const id = useId();
  const popup = useRef<HTMLDivElement>(null);
  const [open, setOpen] = useState(false);
  const listed = modes.length > 0;
  useEffect(() => {
    const item = popup.current?.querySelector<HTMLElement>('[aria-checked=true]');
    if (open) (item ?? (listed ? popup.current?.querySelector('button') : popup.current))?.focus();
  }, [open, listed]);

  if (!listed && mode === null) return null;
  // Until it has run, only the provider knows what its settings choose.
  const current = modes.find((each) => each.id === mode)?.name ?? mode ?? 'Its default mode';
  return (
    <>
      <button
        className="composer-quiet mode-button"
        aria-label={`Permission mode: ${current}`}
        aria-haspopup="menu"
        title="Permission mode"
        popoverTarget={id}
      >
        <Shield />
        <span className="clip">{current}</span>
        <ChevronDown />
      </button>
      <div
        id={id}
        ref={popup}
        popover="auto"
        tabIndex={-1}
        className="composer-popup modes"
        role="presentation"
        onKeyDown={moveFocus}
        onBlur={({ currentTarget, relatedTarget }) => {
          const stays = relatedTarget?.matches('.mode-button') || currentTarget.contains(relatedTarget);
          if (relatedTarget && !stays) queueMicrotask(() => currentTarget.hidePopover());
        }}
        onToggle={({ newState }) => {
          setOpen(newState === 'open');
          if (newState === 'open') listing.start();
        }}
      >
        {listed ? (
          <div role="menu" aria-label="Permission modes">
            {modes.map((each) => (
              <button
                key={each.id}
                role="menuitemradio"
                aria-checked={each.id === mode}
                onPointerMove={(event) => event.currentTarget.focus()}
                onClick={() => {
                  popup.current?.hidePopover();
                  onChoose(each.id);
                }}
              >
                <Check />
                <span>{each.name}</span>
                {each.description && <small className="muted">{each.description}</small>}
              </button>
            ))}
          </div>
        ) : (
          <output>
            {listing.loading
              ? `Asking ${provider_name} for its modes…`
              : `${provider_name} has listed no modes.`}
          </output>
        )}
      </div>
    </>
  );
}
