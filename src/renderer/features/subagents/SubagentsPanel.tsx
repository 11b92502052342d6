// A pane's subagents, and the steps of one.
import './subagents.css';
import { Square } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { useStore } from 'zustand';
import type { SubagentSummary } from '@shared/api/subagents';
import type { PaneId } from '@shared/ids';
import { revealed } from '../../transcript/text/plain';
import { Status } from '../../ui/Status';
import type { PanelProps } from '../../workbench/outlets';
import { useWorkbench } from '../../workbench/workbench';
import { chosenSubagents } from './actions';
import { MessageBox } from './MessageBox';
import { Steps } from './Steps';

const STATUSES = { working: 'working', finished: 'done', stopped: 'idle', failed: 'failed' } as const;

interface RowProps {
  pane: PaneId;
  subagent: SubagentSummary;
  current: boolean;
}

function Row({ pane, subagent: { id, label, state, can_stop }, current }: RowProps): ReactNode {
  const workbench = useWorkbench();
  const opener = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (current) opener.current?.scrollIntoView({ block: 'nearest' });
  }, [current]);
  const stop = (): void => {
    // The button is about to go, and the keyboard should not go with it.
    opener.current?.focus();
    workbench.act('subagents.stop', { pane, agent: id });
  };

  return (
    <li data-current={current || undefined}>
      <button
        ref={opener}
        className="subagent-open"
        title={label}
        aria-current={current}
        onClick={() => chosenSubagents.setState({ [workbench.keyOf(pane)]: id })}
      >
        <Status status={STATUSES[state]} icon={state === 'stopped' ? Square : undefined} worded={state} />
        <span className="clip">{revealed(label)}</span>
      </button>
      {can_stop && (
        <button className="button small" aria-label={`Stop ${label}`} onClick={stop}>
          Stop
        </button>
      )}
    </li>
  );
}

export function SubagentsPanel({ pane, showing }: PanelProps): ReactNode {
  const { subagents } = pane;
  // A new subagent must not take the place of the one being read.
  const [first] = useState(
    () => (subagents.findLast(({ state }) => state === 'working') ?? subagents.at(-1))?.id,
  );
  const key = useWorkbench().keyOf(pane.id);
  const chosen = useStore(chosenSubagents, (all) => all[key]) ?? first;
  const shown = subagents.find(({ id }) => id === chosen) ?? subagents[0];
  if (!shown) return <p className="panel-note">No subagents. Those that the agent starts appear here.</p>;
  return (
    <>
      <ul className="subagent-list" aria-label="Subagents">
        {subagents.map((subagent) => (
          <Row key={subagent.id} pane={pane.id} subagent={subagent} current={subagent === shown} />
        ))}
      </ul>
      <Steps key={shown.id} pane={pane} subagent={shown} showing={showing} />
      {shown.error && (
        // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls by keyboard
        <p className="subagent-foot problem" role="alert" tabIndex={0}>
          It failed: {revealed(shown.error)}
        </p>
      )}
      <MessageBox key={`box ${shown.id}`} pane={pane.id} subagent={shown} />
    </>
  );
}
