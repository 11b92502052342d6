// Messages that float over the panes. Those about something that has passed go by themselves.
import { Info, TriangleAlert, X } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import { machineName } from '@shared/api/machines';
import type { MachineState, Notice } from '@shared/state';
import { onFirstClick } from '../../ui/first-click';
import { IconButton } from '../../ui/IconButton';
import { usePage, useUi, useWorkbench } from '../workbench';

/** Time to notice a toast, and to read each of its characters. */
const NOTICING_MS = 6000;
const CHARACTER_MS = 50;

interface Props extends Omit<Notice, 'id'> {
  passing?: boolean;
  onDismiss: () => void;
}

function Toast({ level, text, passing, onDismiss }: Props): ReactNode {
  const [held, setHeld] = useState(false);
  // A dialog hides it from a screen reader, and may cover it.
  const readable = usePage(({ shown: { state } }) => state.pageVisible && !state.dialog);
  const dismiss = useEffectEvent(onDismiss);
  useEffect(() => {
    if (!passing || held || !readable) return undefined;
    const timer = setTimeout(dismiss, NOTICING_MS + text.length * CHARACTER_MS);
    return () => clearTimeout(timer);
  }, [passing, held, readable, text]);
  return (
    <div
      className="notice"
      role="alert"
      data-level={level}
      onPointerEnter={() => setHeld(true)}
      onPointerLeave={() => setHeld(false)}
    >
      {level === 'warning' ? <TriangleAlert /> : <Info />}
      <p>{text}</p>
      <IconButton icon={X} label="Dismiss" keepsKeyboard onClick={onFirstClick(onDismiss)} />
    </div>
  );
}

const from = (machine: MachineState | null, text: string): string =>
  machine && !text.includes(machine.connection) ? `${machineName(machine)}: ${text}` : text;

/** What one machine's services have to say. */
export function Notices(): ReactNode {
  const workbench = useWorkbench();
  const machine = useUi((state) => state.machine);
  const notices = useUi((state) => state.app.notices);
  // A lost machine's could not be dismissed.
  if (machine && machine.state !== 'connected') return null;
  return notices.map(({ id, level, text }) => (
    <Toast
      key={id}
      level={level}
      text={machine ? `${machineName(machine)}: ${text}` : text}
      passing={level === 'info'}
      onDismiss={() => workbench.act('notices.dismiss', { id })}
    />
  ));
}

/** What was lost or left undone, and why the last action failed. */
export function Failures(): ReactNode {
  const workbench = useWorkbench();
  const machine = usePage(({ errorBy }) => errorBy.state.machine);
  const error = useUi((state) => state.error);
  const warning = useUi((state) => state.warning);
  return (
    <>
      {warning && <Toast level="warning" text={warning} onDismiss={() => workbench.set({ warning: null })} />}
      {error && (
        <Toast
          level="warning"
          text={from(machine, error)}
          passing
          onDismiss={() => workbench.set({ error: null })}
        />
      )}
    </>
  );
}
