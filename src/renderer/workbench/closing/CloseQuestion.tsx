import './closing.css';
import { partition, xor } from 'es-toolkit';
import { type ReactNode, useState } from 'react';
import type { RunningProcess } from '@shared/api/lifecycle';
import type { Outlook } from '@shared/api/worktrees';
import { namesOf } from '@shared/pane-words';
import { FormDialog } from '../dialogs/FormDialog';
import { useUi } from '../workbench';
import { WorktreeRows } from './WorktreeRows';

export interface Question {
  title: string;
  action: string;
  /** What happens besides the listed processes ending. */
  note?: string;
  /** Gentler answers. The first is offered before `action`. */
  gentler?: readonly { label: string; run(keep: number[]): Promise<unknown> }[];
  /** Goes ahead, leaving `keep` running, and then removes `worktrees`. */
  proceed(keep: number[], worktrees: Outlook[]): Promise<unknown>;
}

interface Props {
  question: Question;
  processes: RunningProcess[];
  worktrees?: Outlook[];
}

function Process({ process, named }: { process: RunningProcess; named: boolean }): ReactNode {
  const { block_id } = process;
  const pane = useUi(({ app }) => block_id && app.panes[block_id] && namesOf(app.panes[block_id]).task);
  // A process that can be kept is one that the person may later have to find by its number.
  const where = process.connection ? `on ${process.connection}` : process.detached && `pid ${process.pid}`;
  const about = [block_id ? named && pane : 'A private shell', where].filter(Boolean).join(' · ');
  return (
    <span className="process" title={process.command}>
      <code className="clip">{process.command || process.name}</code>
      {about && <span className="muted clip">{about}</span>}
    </span>
  );
}

export function CloseQuestion({ question, processes, worktrees = [] }: Props): ReactNode {
  const [keep, setKeep] = useState<number[]>([]);
  // Ignored files are deleted only if the person ticks the box themselves.
  const [removing, setRemoving] = useState(
    worktrees.filter(({ reason, ignored }) => !reason && ignored.length === 0),
  );
  const [detached, attached] = partition(processes, (process) => process.detached);
  const named = new Set(processes.map(({ block_id }) => block_id)).size > 1;
  const proceed = { label: question.action, run: () => question.proceed(keep, removing) };
  const [first, ...others] = [
    ...(question.gentler ?? []).map((answer) => ({ label: answer.label, run: () => answer.run(keep) })),
    proceed,
  ];
  return (
    <FormDialog
      title={question.title}
      className={others.length > 1 ? 'modal-wide' : ''}
      action={first.label}
      others={others.toReversed()}
      danger={first === proceed && (processes.length > 0 || removing.length > 0)}
      onSubmit={() => first.run()}
    >
      {attached.length > 0 && (
        <>
          <p>
            {attached.length === 1 ? 'This is' : 'These are'} still running, and{' '}
            {question.gentler ? 'would end with Tandem' : 'will be ended'}:
          </p>
          <ul className="rows" aria-label="Running">
            {attached.map((process) => (
              <li key={`${process.block_id} ${process.connection} ${process.pid}`}>
                <Process process={process} named={named} />
              </li>
            ))}
          </ul>
        </>
      )}
      {detached.length > 0 && (
        <>
          <p>
            Running in the background, and ended too unless you keep {detached.length === 1 ? 'it' : 'them'}:
          </p>
          <ul className="rows" aria-label="Detached">
            {detached.map((process) => (
              <li key={process.pid}>
                <Process process={process} named={named} />
                <label className="keep">
                  <input
                    type="checkbox"
                    aria-label={`Keep ${process.command}`}
                    checked={keep.includes(process.pid)}
                    onChange={() => setKeep(xor(keep, [process.pid]))}
                  />
                  Keep
                </label>
              </li>
            ))}
          </ul>
        </>
      )}
      {worktrees.length > 0 && (
        <WorktreeRows
          worktrees={worktrees}
          removing={removing}
          onToggle={(worktree) => setRemoving(xor(removing, [worktree]))}
        />
      )}
      {question.note && <p className="muted">{question.note}</p>}
    </FormDialog>
  );
}
