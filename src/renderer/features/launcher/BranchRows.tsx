// The launcher's rows for a new worktree: its branch, which may exist already, and what it starts from.
import type { ReactNode } from 'react';
import type { Input, Output } from '@shared/api';
import { PROJECT_FILE } from '@shared/project';
import { useWorkbench } from '../../workbench/workbench';

type Start = Output<'worktrees.source'> | undefined;

export interface Branching {
  branch: string;
  /** Empty for the main checkout's branch. */
  base: string;
}

const exists = (start: Start, branch: string): boolean =>
  start?.branches.some(({ name, free }) => free && name === branch.trim()) ?? false;

export function branchFields(start: Start, { branch, base }: Branching): Partial<Input<'panes.create'>> {
  return {
    [exists(start, branch) ? 'checkout' : 'branch']: branch.trim() || undefined,
    base: base || undefined,
  };
}

export function BranchRows({
  start,
  value,
  onChange,
}: {
  start: Start;
  value: Branching;
  onChange: (value: Branching) => void;
}): ReactNode {
  const workbench = useWorkbench();
  const branches = start?.branches ?? [];
  const existing = exists(start, value.branch);
  return (
    <>
      <div className="form-row">
        <label htmlFor="launcher-branch">Branch</label>
        <input
          id="launcher-branch"
          className="field"
          list="launcher-branches"
          placeholder="Named for you, or type a new or existing one"
          spellCheck={false}
          value={value.branch}
          onChange={(event) => onChange({ ...value, branch: event.target.value })}
        />
        <datalist id="launcher-branches">
          {branches.map(({ name, free }) => free && <option key={name}>{name}</option>)}
        </datalist>
        {existing && (
          <p className="muted">
            That branch exists. The agent goes on from it, and it outlasts the worktree.
          </p>
        )}
      </div>
      <div className="form-row">
        <label htmlFor="launcher-base">{existing ? 'Compare with' : 'Start from'}</label>
        <select
          id="launcher-base"
          className="field"
          value={value.base}
          onChange={(event) => onChange({ ...value, base: event.target.value })}
        >
          <option value="">
            {start ? (start.branch ?? start.commit.slice(0, 7)) : "The main checkout's branch"}
          </option>
          {branches.map(({ name }) => name !== start?.branch && <option key={name}>{name}</option>)}
        </select>
        {start?.project === false && (
          <p className="muted">
            With no {PROJECT_FILE}, nothing is installed there.{' '}
            <button type="button" className="launcher-link" onClick={() => workbench.run('project.edit')}>
              See Tandem's draft of one…
            </button>
          </p>
        )}
      </div>
    </>
  );
}
