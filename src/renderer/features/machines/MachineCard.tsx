// Why the machine on screen is not connected, and what can be done about that.
import { type ReactNode, useEffect, useRef } from 'react';
import { machineName } from '@shared/api/machines';
import { OnMachine } from '../../workbench/EachMachine';
import { currentInput, currentView } from '../../workbench/keyboard';
import { Outlet } from '../../workbench/Outlet';
import { useUi, useWorkbench } from '../../workbench/workbench';

/** What stands between backticks is a command to type. */
const withCommands = (text: string): ReactNode =>
  text.split('`').map((part, index) => (index % 2 === 1 ? <code key={index}>{part}</code> : part));

export function MachineCard(): ReactNode {
  const workbench = useWorkbench();
  const machine = useUi((state) => state.machine);
  const card = useRef<HTMLElement>(null);
  const [question, connected] = [machine?.approvals[0]?.id, machine?.state === 'connected'];
  const dialogOpen = useUi((state) => state.dialog !== null);
  // The machine's terminals take no keys meanwhile, so a password box may have the keyboard, and then gives it back.
  useEffect(() => {
    if (dialogOpen) return;
    if (question) card.current?.querySelector('input')?.focus();
    if (connected && document.activeElement === document.body)
      (currentView(workbench)?.terminal ?? currentInput(workbench))?.focus();
  }, [workbench, question, connected, dialogOpen]);
  if (!machine || connected) return null;
  const { id, state, problem, approvals } = machine;
  const [approval] = approvals;
  const name = machineName(machine);
  return (
    <section ref={card} className="machine-card" aria-label={name}>
      {approval ? (
        <OnMachine workbench={workbench.home}>
          <Outlet name="approval" approval={approval} />
        </OnMachine>
      ) : (
        <div className="machine-problem">
          <h2>{state === 'lost' ? `${name} is not connected` : `Connecting to ${name}…`}</h2>
          {problem && <p role="alert">{withCommands(problem)}</p>}
          <div>
            {state === 'lost' && (
              <button
                className="button small primary"
                onClick={() => workbench.home.act('machines.connect', { id })}
              >
                Connect
              </button>
            )}
            <button className="button small" onClick={() => workbench.run('machine.remove')}>
              Remove…
            </button>
            {machine.retrying && <span className="muted">Tandem keeps trying by itself.</span>}
          </div>
        </div>
      )}
    </section>
  );
}
