// A pane's jobs, subagents and status lines, over the output or the steps of the one that is chosen.
import '../../../features/jobs/jobs.css';
import './agent.css';
import { Check, CircleDot, Square, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { SubagentSummary } from '@shared/api/subagents';
import type { PaneId } from '@shared/ids';
import type { WatchedPane } from '@shared/viewer';
import { JobLine } from '../../../features/jobs/JobLine';
import { JobTail } from '../../../features/jobs/JobTail';
import { revealed } from '../../../transcript/text/plain';
import { Status } from '../../../ui/Status';
import { ask, attempt } from '../ask';
import { useCanType } from '../connection';
import { type Choice, choose, useChosen } from './chosen';
import { Subagent } from './Subagent';

const STATES = {
  working: [CircleDot, 'working'],
  finished: [Check, 'done'],
  stopped: [Square, 'idle'],
  failed: [X, 'failed'],
} as const;

/** The latest that is under way, or else the latest. */
function likeliest({ jobs, subagents }: WatchedPane): Choice {
  const working = subagents.findLast(({ state }) => state === 'working');
  const running = jobs.findLast(({ state }) => state !== 'exited');
  const subagent = working ?? (running ? undefined : subagents.at(-1));
  return subagent ? { subagent: subagent.id } : { job: (running ?? jobs.at(-1))?.key };
}

function SubagentLine(props: { pane: PaneId; subagent: SubagentSummary; current: boolean }): ReactNode {
  const { pane, subagent, current } = props;
  const { id, label, state, can_stop } = subagent;
  const canType = useCanType();
  const [Icon, status] = STATES[state];
  return (
    <li className="job" data-current={current || undefined}>
      <button className="job-open" aria-current={current} onClick={() => choose(pane, { subagent: id })}>
        <Status status={status} icon={Icon} worded={state} />
        <span className="clip">{revealed(label)}</span>
      </button>
      <span className="job-controls">
        {canType && can_stop && (
          <button
            className="icon-button"
            aria-label={`Stop ${label}`}
            onClick={() => void attempt(ask('subagents.stop', { pane, agent: id }))}
          >
            <Square fill="currentColor" className="job-stop" />
          </button>
        )}
      </span>
    </li>
  );
}

export function Extras({ pane }: { pane: WatchedPane }): ReactNode {
  const { id, jobs, subagents, statuses } = pane;
  const canType = useCanType();
  // A new one must not take the place of the one being read.
  const [first] = useState(() => likeliest(pane));
  const chosen = useChosen((all) => all[id]) ?? first;
  const job = jobs.find(({ key }) => key === chosen.job);
  const subagent = subagents.find((each) => each.id === chosen.subagent);
  return (
    <>
      <div className="phone-extras">
        {statuses.map((line, index) => (
          <p key={index} className="muted">
            {line}
          </p>
        ))}
        {jobs.length > 0 && (
          <>
            <h2>Jobs</h2>
            <ul aria-label="Jobs">
              {jobs.toReversed().map((each) => (
                <JobLine
                  key={each.key}
                  job={each}
                  ticking
                  current={each === job}
                  onOpen={() => choose(id, { job: each.key })}
                  onControl={canType ? (operation) => ask(operation, { pane: id, key: each.key }) : undefined}
                />
              ))}
            </ul>
          </>
        )}
        {subagents.length > 0 && (
          <>
            <h2>Subagents</h2>
            <ul aria-label="Subagents">
              {subagents.toReversed().map((each) => (
                <SubagentLine key={each.id} pane={id} subagent={each} current={each === subagent} />
              ))}
            </ul>
          </>
        )}
      </div>
      {job && (
        <JobTail
          key={job.key}
          job={job}
          showing
          read={(from) => ask('jobs.output', { pane: id, key: job.key, from })}
        />
      )}
      {subagent && <Subagent key={subagent.id} pane={pane} subagent={subagent} />}
      {!job && !subagent && jobs.length + subagents.length > 0 && (
        <p className="empty muted">Tap one to see what it is doing.</p>
      )}
    </>
  );
}
