// A worktree's checks. A click on one shows its output.
import { type ReactNode, useState } from 'react';
import type { Check } from '@shared/api/worktrees';
import type { Call } from '../../client/use-polled';
import { revealed } from '../../transcript/text/plain';
import { OutputView } from '../../workbench/output/OutputView';
import { CheckState } from './CheckState';

interface Props {
  call: Call;
  worktree: string;
  checks: readonly Check[];
  /** A button for one that has failed. */
  onFailure?: (check: Check) => ReactNode;
}

export function CheckList({ call, worktree, checks, onFailure }: Props): ReactNode {
  const [chosen, setChosen] = useState<string>();
  return (
    <ul className="checks" aria-label="Checks">
      {checks.map((check) => {
        const { name, command, state, note, started_ms } = check;
        const open = name === chosen && started_ms !== undefined;
        return (
          <li key={name}>
            <div>
              <button
                aria-expanded={open}
                disabled={started_ms === undefined}
                onClick={() => setChosen(open ? undefined : name)}
              >
                <CheckState state={state} /> <span>{name}</span>{' '}
                <code className="clip muted">{revealed(command)}</code>
              </button>
              {state === 'failed' && onFailure?.(check)}
            </div>
            {note && <p className="muted">{revealed(note)}</p>}
            {open && (
              <OutputView
                key={started_ms}
                ended={state !== 'running'}
                showing
                read={(from) => call('checks.output', { id: worktree, name, from })}
              />
            )}
          </li>
        );
      })}
    </ul>
  );
}
