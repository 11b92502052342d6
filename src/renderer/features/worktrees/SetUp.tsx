// A worktree's set-up, in each of its panes: what it is doing, its output, and the ways on from a failure.
import { ChevronDown, ChevronRight, TriangleAlert, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Input } from '@shared/api';
import type { WorktreeSummary } from '@shared/api/worktrees';
import type { PaneState } from '@shared/state';
import { revealed } from '../../transcript/text/plain';
import { IconButton } from '../../ui/IconButton';
import { Status } from '../../ui/Status';
import { goToPane } from '../../workbench/keyboard';
import { OutputView } from '../../workbench/output/OutputView';
import { useUi, useWorkbench } from '../../workbench/workbench';

interface Props {
  pane: PaneState;
  worktree: WorktreeSummary;
}

function Heading({ worktree: { setup, setup_step, problem, warnings } }: Pick<Props, 'worktree'>): ReactNode {
  if (setup === 'running')
    return (
      <>
        <Status status="working" worded="Setting up" />
        <code className="clip spacer">{revealed(setup_step ?? '')}</code>
      </>
    );
  if (setup === 'waiting')
    return (
      <>
        <Status status="needs_input" />
        <p>The set-up waits for your approval.</p>
      </>
    );
  return (
    <>
      {setup === 'failed' ? <Status status="failed" /> : <TriangleAlert className="muted" />}
      <p role="alert">{[problem, ...warnings].filter(Boolean).join(' ')}</p>
    </>
  );
}

export function SetUp({ pane, worktree }: Props): ReactNode {
  const workbench = useWorkbench();
  const { id, setup, setup_started_ms: started, problem, warnings, holds_agents } = worktree;
  const visible = useUi((state) => state.pageVisible);
  const asker = useUi(
    ({ app }) =>
      Object.values(app.panes).find(({ approvals }) => approvals.some(({ kind }) => kind === 'project'))?.id,
  );
  const key = `set-up seen ${id}`;
  const [seen, setSeen] = useState(() => localStorage.getItem(key));
  const [chosen, setChosen] = useState<boolean>();
  const underWay = setup === 'running' || setup === 'waiting';
  if (!underWay && !problem && (warnings.length === 0 || seen === String(started))) return null;

  if (setup === 'waiting' && pane.approvals.some(({ kind }) => kind === 'project')) return null;

  const open = chosen ?? (holds_agents && setup !== 'waiting');
  const button = (label: string, action: Input<'worktrees.setUp'>['action'], primary = false): ReactNode => (
    <button
      className={`button small${primary ? ' primary' : ''}`}
      onMouseDown={(event) => event.preventDefault()}
      onClick={() => workbench.act('worktrees.setUp', { id, action })}
    >
      {label}
    </button>
  );
  const dismiss = (): void => {
    localStorage.setItem(key, String(started));
    setSeen(String(started));
  };
  return (
    <section className="worktree-part" aria-label="Set-up" data-open={open || undefined}>
      <div className="pane-strip">
        <IconButton
          icon={open ? ChevronDown : ChevronRight}
          label="Output of the set-up"
          aria-expanded={open}
          keepsKeyboard
          onClick={() => setChosen(!open)}
        />
        <Heading worktree={worktree} />
        {setup === 'waiting' && asker && (
          <button className="button small primary" onClick={() => void goToPane(workbench, asker)}>
            Show the Question
          </button>
        )}
        {setup === 'running' && button('Stop', 'stop')}
        {!underWay && problem && button(setup === 'failed' ? 'Run Again' : 'Set Up', 'run', holds_agents)}
        {holds_agents && setup !== 'waiting' && button('Start Anyway', 'skip')}
        {!underWay && !problem && <IconButton icon={X} label="Dismiss" keepsKeyboard onClick={dismiss} />}
      </div>
      {open && (
        <OutputView
          key={started}
          ended={!underWay}
          showing={visible}
          read={(from) => workbench.client.call('worktrees.setUpOutput', { id, from })}
        />
      )}
    </section>
  );
}
