// The text field, and what its keys do.
import { type KeyboardEvent, type ReactNode, type RefObject, useId, useLayoutEffect, useState } from 'react';
import { flushSync } from 'react-dom';
import { useStore } from 'zustand';
import type { PaneId } from '@shared/ids';
import type { ConversationState } from '@shared/transcript';
import { isComposing } from '../../../ui/ime';
import { commandItem, openContextMenu } from '../../../workbench/dialogs/ContextMenu';
import { useWorkbench } from '../../../workbench/workbench';
import { caretToEnd, inOuterLine } from './caret';
import { Completions } from './Completions';
import type { Draft } from './draft';
import { type Completion, useCompletions } from './use-completions';
import type { Listing } from './use-listing';

const EDITS = ['edit.cut', 'edit.copy', 'edit.paste', 'edit.selectAll'] as const;

interface Props {
  ref: RefObject<HTMLTextAreaElement | null>;
  pane: PaneId;
  draft: Draft;
  conversation: ConversationState;
  listing: Listing;
  onEscape: () => void;
}

export function MessageBox({ ref, pane, draft, conversation, listing, onEscape }: Props): ReactNode {
  const workbench = useWorkbench();
  const { provider_name: name, working } = conversation;
  const text = useStore(draft.store, (state) => state.text);
  const listId = useId();
  // Only typing opens the list, so that Up goes on past a command that was recalled.
  const [caret, setCaret] = useState<number>();
  const [chosen, setChosen] = useState(0);
  const list = useCompletions(pane, conversation, listing, text, caret);
  const matches = list?.items ?? [];
  const selected = Math.min(chosen, matches.length - 1);
  useLayoutEffect(() => {
    if (ref.current) caretToEnd(ref.current);
  }, [ref]);

  const change = ({ value, selectionEnd }: HTMLTextAreaElement): void => {
    if (value.startsWith('/') && !(caret !== undefined && text.startsWith('/'))) listing.start();
    draft.edit(value);
    setCaret(selectionEnd);
    setChosen(0);
  };
  const complete = (item: Completion): void => {
    const before = text.slice(0, list?.start) + item.text;
    const after = list?.name === 'Files' ? text.slice(caret) : '';
    flushSync(() => {
      draft.type(before + (before.endsWith(' ') ? after.replace(/^ /, '') : after));
      setCaret(before.length);
      setChosen(0);
    });
    ref.current?.setSelectionRange(before.length, before.length);
  };
  const recall = async (box: HTMLTextAreaElement, back: boolean): Promise<void> => {
    const before = draft.text;
    setCaret(undefined);
    await draft.recall(back);
    // So that the same key goes straight on through a message of several lines.
    if (back && draft.text !== before && !inOuterLine(box, true)) box.setSelectionRange(0, 0);
  };

  /** Whether the key was used. */
  const press = ({ key, currentTarget: box }: KeyboardEvent<HTMLTextAreaElement>): boolean => {
    const match = matches[selected];
    const up = key === 'ArrowUp';
    if (key === 'Escape') {
      if (!list) onEscape();
      setCaret(undefined);
    } else if (match && (key === 'Tab' || (key === 'Enter' && !match.whole))) complete(match);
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
        placeholder={working ? 'Queue a message' : `Message ${name}, @ for files, / for commands`}
        value={text}
        onChange={(event) => change(event.target)}
        // A list is for where the person was typing, and goes when the caret leaves there.
        onSelect={({ currentTarget }) =>
          setCaret((at) => (at === currentTarget.selectionEnd ? at : undefined))
        }
        onKeyDown={onKeyDown}
        onContextMenu={(event) =>
          openContextMenu(workbench, event, [EDITS.map((id) => commandItem(workbench, id))])
        }
        onFocus={() => draft.use()}
        onBlur={() => {
          setCaret(undefined);
          void draft.save();
        }}
      />
      {list && (
        <Completions id={listId} list={list} selected={selected} onSelect={setChosen} onChoose={complete} />
      )}
    </>
  );
}
