// A private shell's view. It has the keyboard from when it is asked to, or clicked, until the person goes elsewhere.
import { type FocusEvent, type ReactNode, useRef, useState } from 'react';
import type { TerminalProps } from 'tandem-extension';
import type { ShellId } from '@shared/ids';
import { TerminalSurface } from '../../workbench/terminal/TerminalSurface';
import { useWorkbench } from '../../workbench/workbench';

/** Give it the shell's id as its `key`. */
export function PrivateTerminal(props: TerminalProps): ReactNode {
  const { shell, label, showing, focusRequest = 0, onMissedOutput, onEnded } = props;
  const workbench = useWorkbench();
  const [holding, setHolding] = useState(false);
  const [answered, setAnswered] = useState(0);
  if (answered !== focusRequest) {
    setAnswered(focusRequest);
    if (focusRequest !== 0) setHolding(true);
  }
  const ended = useRef(false);
  // A dialog or another window only borrows the keyboard.
  const leave = ({ currentTarget, relatedTarget }: FocusEvent): void => {
    const borrowed = workbench.state.dialog !== null || currentTarget.contains(document.activeElement);
    if (!borrowed && !currentTarget.contains(relatedTarget)) setHolding(false);
  };
  return (
    <div
      className="private-terminal"
      data-private-shell={shell}
      onFocus={() => setHolding(true)}
      onBlur={leave}
    >
      <TerminalSurface
        shell={{ id: shell as ShellId }}
        label={label}
        showing={showing}
        focused={holding}
        onMissed={onMissedOutput}
        onEnded={(exitCode) => {
          if (!ended.current) onEnded?.(exitCode);
          ended.current = true;
        }}
      />
    </div>
  );
}
