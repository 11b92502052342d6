import type { ReactNode } from 'react';
import { useShortcutLabel } from '../../workbench/commands/bindings';

/** Names the shortcut that brings the keyboard to an approval, so that it is not taken for a button's. */
export function AnswerKeys(): ReactNode {
  const shortcut = useShortcutLabel('approval.focus');
  return (
    shortcut && (
      <span className="approval-keys">
        <kbd>{shortcut}</kbd> moves the keyboard here
      </span>
    )
  );
}
