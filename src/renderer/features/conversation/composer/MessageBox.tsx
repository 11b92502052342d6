// The text field, and what its keys do.
import { type KeyboardEvent, type ReactNode, type RefObject, useId, useLayoutEffect, useState } from 'react';
import { useStore } from 'zustand';
import type { ConversationState } from '@shared/transcript';
import { isComposing } from '../../../ui/ime';
import { commandItem, openContextMenu } from '../../../workbench/dialogs/ContextMenu';
import { useWorkbench } from '../../../workbench/workbench';
import { caretToEnd, inOuterLine } from './caret';
import { Completions } from './Completions';
import type { Draft } from './draft';
import { matching, type SlashCommand, typedCommand } from './slash';
import type { Listing } from './use-listing';

const EDITS = ['edit.cut', 'edit.copy', 'edit.paste', 'edit.selectAll'] as const;

interface Props {
  ref: RefObject<HTMLTextAreaElement | null>;
  draft: Draft;
  conversation: ConversationState;
  listing: Listing;
  onEscape: () => void;
}

export function MessageBox({ ref, draft, conversation, listing, onEscape }: Props): ReactNode {
  const workbench = useWorkbench();
  const { provider_name: name, commands, working } = conversation;
  const text = useStore(draft.store, (state) => state.text);
  const listId = useId();
  // Only typing opens the list, so that Up goes on past a command that was recalled.
  const [completing, setCompleting] = useState(false);
  const [chosen, setChosen] = useState(0);
  const typed = completing ? typedCommand(text) : undefined;
  const matches = typed === undefined ? [] : matching(commands, typed);
  const selected = Math.min(chosen, matches.length - 1);
  useLayoutEffect(() => {
    if (ref.current) caretToEnd(ref.current);
  }, [ref]);

  const change = (next: string): void => {
    if (next.startsWith('/') && !(completing && text.startsWith('/'))) listing.start();
    draft.edit(next);
    setCompleting(true);
    setChosen(0);
  };
  const complete = (command: SlashCommand): void => draft.type(`/${command.name} `);
  const recall = async (box: HTMLTextAreaElement, back: boolean): Promise<void> => {
    const before = draft.text;
    setCompleting(false);
    await draft.recall(back);
    // So that the same key goes straight on through a message of several lines.
    if (back && draft.text !== before && !inOuterLine(box, true)) box.setSelectionRange(0, 0);
  };

  /** Whether the key was used. */
  const press = ({ key, currentTarget: box }: KeyboardEvent<HTMLTextAreaElement>): boolean => {
    const match = matches[selected];
    const up = key === 'ArrowUp';
    if (key === 'Escape') {
      if (typed === undefined) onEscape();
      setCompleting(false);
    } else if (match && (key === 'Tab' || (key === 'Enter' && match.name !== typed))) complete(match);
    else if (key === 'Enter') {
      if (!draft.maybeSecret) void draft.send();
    } else if (!up && key !== 'ArrowDown') return false;
    else if (match) setChosen((selected + (up ? matches.length - 1 : 1)) % matches.length);
    else if (inOuterLine(box, up)) void recall(box, up);
    else return false;
    return true;
  };
  const onKeyDown = (event: KeyboardEvent<HTMLTextAreaElement>): void => {
    if (isComposing(event)) return;
    if (event.shiftKey || event.altKey || event.ctrlKey || event.metaKey) return;
    if (press(event)) event.preventDefault();
  };

  const none = listing.loading ? `Asking ${name} for its commands…` : `${name} has listed no commands.`;
  return (
    <>
      <textarea
        ref={ref}
        className="composer-text"
        data-keyboard
        aria-label="Message"
        aria-autocomplete="list"
        aria-controls={matches.length > 0 ? listId : undefined}
        aria-activedescendant={matches.length > 0 ? `${listId}-${selected}` : undefined}
        placeholder={working ? 'Queue a message' : `Message ${name}, or / for commands`}
        value={text}
        onChange={(event) => change(event.target.value)}
        onKeyDown={onKeyDown}
        onContextMenu={(event) =>
          openContextMenu(workbench, event, [EDITS.map((id) => commandItem(workbench, id))])
        }
        onFocus={() => draft.use()}
        onBlur={() => {
          setCompleting(false);
          void draft.save();
        }}
      />
      {typed !== undefined && (
        <Completions
          id={listId}
          commands={matches}
          selected={selected}
          note={commands.length > 0 ? 'No command matches.' : none}
          onSelect={setChosen}
          onChoose={complete}
        />
      )}
    </>
  );
}
