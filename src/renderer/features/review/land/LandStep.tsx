// Merges, squashes or rebases a worktree's commits into its base, or makes them a pull request.
import { upperFirst } from 'es-toolkit';
import { type ReactNode, useState } from 'react';
import type { Output } from '@shared/api';
import { How, type Landing } from '@shared/api/landing';
import type { WorktreeSummary } from '@shared/api/worktrees';
import { TITLE_CHARS } from '@shared/limits';
import { counted } from '@shared/wording';
import { revealed } from '../../../transcript/text/plain';
import { Options } from '../../../ui/Options';
import { wordFor } from '../CheckState';
import { useReviewing } from '../context';
import { PullRequestState } from '../PullRequestState';
import { Action, Message, Step, Tell, useKept } from './Step';

interface Props {
  worktree: WorktreeSummary;
  outlook: Output<'worktrees.landing'>;
}

const HOW_KEY = 'land.how';

function resolving(how: How, into: string, conflicts: readonly string[]): string {
  const way = how === 'rebase' ? `rebase this branch onto ${into}` : `merge ${into} into this branch`;
  return `This branch conflicts with ${into} in:\n${conflicts.map((name) => `- ${name}`).join('\n')}\n\nPlease ${way}, resolve the conflicts so that both sides' changes are kept, and commit the result. Do not change ${into} itself.`;
}

export function LandStep({
  worktree,
  outlook: { into, tip, commits, message: suggested, uncommitted, obstacle },
}: Props): ReactNode {
  const { call, review } = useReviewing();
  const { id, branch, checks, pull_request } = worktree;
  const [how, setHow] = useState(How.safeParse(localStorage.getItem(HOW_KEY)).data ?? 'squash');
  const [typed, setTyped] = useKept(`landing message ${id}`);
  const [outcome, setOutcome] = useState<Landing & { at: number }>();
  const message = typed ?? (how === 'merge' ? `Merge branch '${branch}'` : suggested);
  const doubts = checks
    .filter(({ state }) => state !== 'passed')
    .map(({ name, state }) => `${name} (${wordFor(state)})`);
  const land = async (): Promise<void> => {
    localStorage.setItem(HOW_KEY, how);
    setOutcome(undefined);
    const landing = await call('worktrees.land', { id, how, message, tip, uncommitted: 'leave' });
    if (landing.landed) setTyped(undefined);
    setOutcome({ ...landing, at: Date.now() });
  };
  const [title, ...body] = (typed ?? suggested).trim().split('\n');
  const open = pull_request?.state === 'open' || pull_request?.state === 'draft';
  if (commits === 0)
    return (
      <Step title="Land">
        <p className="muted">
          It has no commits that {into} lacks.{uncommitted.length > 0 && ' Commit its changes first.'}
        </p>
      </Step>
    );
  return (
    <Step title="Land">
      <Options
        label={`${counted(commits, 'commit')} into ${into}`}
        options={How.options.map((value) => ({ value, label: upperFirst(value) }))}
        chosen={how}
        onChoose={setHow}
      />
      {how !== 'rebase' && <Message label="Message" text={message} onEdit={setTyped} />}
      {obstacle && <p className="review-warning">{obstacle}</p>}
      {uncommitted.length > 0 && <p className="review-warning">What is not committed stays behind.</p>}
      {doubts.length > 0 && (
        <p className="review-warning">Not every check is passing: {doubts.join(', ')}.</p>
      )}
      <div className="land-row">
        <Action
          look={doubts.length > 0 || uncommitted.length > 0 ? '' : 'primary'}
          disabled={message.trim() === '' || Boolean(obstacle ?? review.operation)}
          run={land}
        >
          {upperFirst(how)} {doubts.length > 0 ? 'Anyway' : `into ${into}`}
        </Action>
        <Action
          run={() =>
            call('worktrees.pullRequest', {
              id,
              title: title?.slice(0, TITLE_CHARS) || undefined,
              body: body.join('\n').trim(),
            })
          }
        >
          {open ? 'Push' : 'Open Pull Request'}
        </Action>
      </div>
      {pull_request && <PullRequestState pullRequest={pull_request} />}
      {outcome?.reason && (
        <div className="land-failure problem" role="alert">
          {outcome.conflicts
            ? `Nothing has changed, because these files conflict with ${into}:`
            : revealed(outcome.reason)}
          {outcome.conflicts && <pre>{revealed(outcome.conflicts.join('\n'))}</pre>}
        </div>
      )}
      {outcome?.conflicts && (
        <Tell key={outcome.at} text={() => resolving(how, into, outcome.conflicts ?? [])}>
          Have the Agent Resolve Them
        </Tell>
      )}
    </Step>
  );
}
