// A worktree's checks, beside Land.
import type { ReactNode } from 'react';
import type { Check, WorktreeSummary } from '@shared/api/worktrees';
import { PROJECT_FILE } from '@shared/project';
import { plainOutput } from '../../../transcript/text/plain';
import { goToPane } from '../../../workbench/keyboard';
import { useUi, useWorkbench } from '../../../workbench/workbench';
import { CheckList } from '../CheckList';
import { useReviewing } from '../context';
import { Action, Step, Tell } from './Step';

/** The cause of a failure is near the end, and the agent can run the check for the rest. */
const TOLD_CHARS = 12_000;

/** The review covers the pane in which a project's commands are asked about. */
export function Question({ worktree }: { worktree: WorktreeSummary }): ReactNode {
  const workbench = useWorkbench();
  const asker = useUi(({ app }) =>
    worktree.block_ids.find((id) => app.panes[id]?.approvals.some(({ kind }) => kind === 'project')),
  );
  const show = async (): Promise<void> => {
    workbench.set({ dialog: null });
    if (asker) await goToPane(workbench, asker);
  };
  return (
    asker && (
      <Step title="Approval">
        <p>The project's commands wait for your approval.</p>
        <Action look="primary" run={show}>
          Show the Question
        </Action>
      </Step>
    )
  );
}

export function ChecksStep({
  worktree: { id, checks, checks_after_turns },
}: {
  worktree: WorktreeSummary;
}): ReactNode {
  const workbench = useWorkbench();
  const { call } = useReviewing();
  const failureOf = async ({ name, command, exit_code }: Check): Promise<string> => {
    const output = plainOutput((await call('checks.output', { id, name })).text);
    const end = output.length > TOLD_CHARS ? `[…]\n${output.slice(-TOLD_CHARS)}` : output;
    return `The check "${name}" failed${exit_code === undefined ? '' : `, with exit code ${exit_code}`}. Please fix the cause.\n\n$ ${command}\n${end}`;
  };
  if (checks.length === 0)
    return (
      <Step title="Checks">
        <p className="muted">There are none. Name some under "checks" in {PROJECT_FILE}.</p>
      </Step>
    );
  const running = checks.some(({ state }) => state === 'running');
  return (
    <Step title="Checks">
      <CheckList
        call={call}
        worktree={id}
        checks={checks}
        onFailure={(check) => (
          <Tell key={check.started_ms} look="small" text={() => failureOf(check)}>
            Send to Agent
          </Tell>
        )}
      />
      <div className="land-row">
        <Action run={() => call('checks.run', { id })}>Run Checks</Action>
        {running && <Action run={() => call('checks.stop', { id })}>Stop</Action>}
      </div>
      <label className="land-choice">
        <input
          type="checkbox"
          checked={checks_after_turns}
          onChange={({ target }) => workbench.act('checks.afterTurns', { id, enabled: target.checked })}
        />
        <span>
          Run them after each turn, in this repository.{' '}
          <span className="muted">That runs the agent's code without asking you.</span>
        </span>
      </label>
    </Step>
  );
}
