// A masked field in the workspace: what it holds, and how it borrows the keyboard and gives it back.
import {
  type ComponentProps,
  type FocusEvent,
  useEffectEvent,
  useLayoutEffect,
  useRef,
  useState,
} from 'react';
import type { PaneState } from '@shared/state';
import { currentComposer, currentView, drawerHasKeyboard, setDrawerFocused } from '../../workbench/keyboard';
import { useWorkbench } from '../../workbench/workbench';
import type { EntryState, Prompts, SecretEntry } from './secret-entry';
import { type Obstacle, useKeyboardOffer } from './use-keyboard-offer';
import { useSecretEntry } from './use-secret-entry';

const REASONS: Record<Obstacle, string> = {
  typing: 'you were typing',
  draft: 'you have unfinished text',
  full_screen: 'a full-screen program has it',
  elsewhere: 'it is in use elsewhere',
};

/** Where the keyboard was before the field had it. */
interface PreviousFocus {
  element: EventTarget | null;
  inDrawer: boolean;
}

export interface SecretField {
  entry: SecretEntry;
  state: EntryState;
  hasKeyboard: boolean;
  /** What must be said while a prompt waits and the keys are going somewhere else. */
  warning: string | undefined;
  /** For the `input`, which must be in a `form`. The form's other controls need its `onBlur` too. */
  input: ComponentProps<'input'> & { onBlur: (event: FocusEvent) => void };
  focus: () => void;
}

export function useSecretField(pane: PaneState, prompts: Prompts): SecretField {
  const workbench = useWorkbench();
  const field = useRef<HTMLInputElement>(null);
  const previous = useRef<PreviousFocus>(undefined);
  const [hasKeyboard, setHasKeyboard] = useState(false);
  const [entry, state] = useSecretEntry(prompts, field);
  const { secret, text, phase } = state;

  const focusOn = (element: EventTarget | null): PreviousFocus => ({
    element,
    inDrawer: drawerHasKeyboard(workbench.state, pane),
  });
  const hold = (from: PreviousFocus | undefined): void => {
    previous.current = from;
    setHasKeyboard(from !== undefined);
    entry.setInUse(from !== undefined);
  };
  const giveBack = (): void => {
    const from = previous.current;
    if (!from) return;
    hold(undefined);
    field.current?.blur();
    setDrawerFocused(workbench, pane, from.inDrawer);
    const { element } = from;
    if (element instanceof HTMLElement && element.isConnected && element !== document.body) element.focus();
    else (currentView(workbench)?.terminal ?? currentComposer(workbench))?.focus();
  };
  const waiting = phase === 'asking' && !hasKeyboard ? secret?.prompt : undefined;
  const [obstacle, withdrawOffer] = useKeyboardOffer(pane, waiting, () => {
    const from = focusOn(document.activeElement);
    field.current?.focus();
    // A window in the background is sent no focus event.
    if (document.activeElement === field.current) hold(from);
  });
  const closed = useEffectEvent(giveBack);
  useLayoutEffect(() => {
    if (!secret) closed();
  }, [secret]);

  const because = obstacle ? `, because ${REASONS[obstacle]}` : '';
  return {
    entry,
    state,
    hasKeyboard,
    warning:
      waiting === undefined ? undefined : `This box does not have the keyboard${because}. Click it to type.`,
    focus: () => field.current?.focus(),
    input: {
      ref: field,
      type: 'password',
      autoComplete: 'off',
      value: text,
      onChange: (event) => entry.write(event.target.value),
      onFocus: ({ relatedTarget }) => hold(previous.current ?? focusOn(relatedTarget)),
      onBlur({ relatedTarget }) {
        // The active element stays the same while the whole window loses the focus.
        if (field.current?.form?.contains(relatedTarget ?? document.activeElement)) return;
        withdrawOffer(secret?.prompt);
        hold(undefined);
      },
      onKeyDown(event) {
        if (event.key !== 'Escape') return;
        // In a conversation, an Esc that nothing has used interrupts the agent.
        event.preventDefault();
        withdrawOffer(secret?.prompt);
        giveBack();
        entry.dismiss();
      },
    },
  };
}
