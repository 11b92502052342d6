// ssh's question for a password or passphrase, in the workspace. It looks like any approval, but has the keyboard
// under the rules of the drawer's box, and so stays until ssh has connected or asked again.
import './approvals.css';
import { type ReactNode, useMemo } from 'react';
import type { Approval } from '@shared/api/approvals';
import type { PaneState } from '@shared/state';
import { revealed } from '../../transcript/text/plain';
import { submitTo } from '../../ui/submit';
import { useWorkbench } from '../../workbench/workbench';
import { AnswerKeys } from './AnswerKeys';
import { newsOf, type Prompts } from './secret-entry';
import { useSecretField } from './use-secret-field';

function promptsOf(approval: Approval | undefined, connecting: boolean): Prompts {
  if (approval?.kind !== 'secret') return { secret: null, checkingSecret: connecting && !approval };
  const { asked_ms, summary, detail } = approval;
  const secret = { prompt: asked_ms, text: detail ?? '', program: 'ssh', command: summary, sudo: false };
  return { secret, checkingSecret: false };
}

export function SshSecret({ pane }: { pane: PaneState }): ReactNode {
  const workbench = useWorkbench();
  const [approval] = pane.approvals;
  const connecting = [pane.shell, pane.sharedShell].some((shell) => shell?.connecting);
  const prompts = useMemo(() => promptsOf(approval, connecting), [approval, connecting]);
  const { entry, state, warning, input } = useSecretField(pane, prompts);
  const { secret, text, phase } = state;
  if (!secret) return null;

  const answer = (allow: boolean): Promise<void> =>
    entry.send(async (typed) => {
      if (approval)
        await workbench.client.call('approvals.answer', {
          id: approval.id,
          allow,
          answer: allow ? [typed] : [],
        });
    });
  const asking = phase === 'asking';
  const news = newsOf(state);
  const behind = pane.approvals.length - 1;
  return (
    <section className="approval" aria-label="Approval">
      <form
        className="approval-form"
        onSubmit={submitTo(() => (phase === 'gone' ? entry.dismiss() : text && answer(true)))}
      >
        <div className="approval-text">
          <h2>
            <span role="alert">{revealed(secret.command ?? '')}</span>
          </h2>
          <p className="approval-detail">{revealed(secret.text)}</p>
          <input
            {...input}
            className="field approval-secret"
            aria-label="Your answer for ssh"
            placeholder="Goes only to ssh, and is not stored"
          />
          {warning && <p className="approval-apart">{warning}</p>}
          {news && (
            <p className={news.problem ? 'problem' : 'muted'} role={news.problem ? 'alert' : undefined}>
              {news.text}
            </p>
          )}
        </div>
        <div className="approval-actions">
          {asking && (
            <button
              className="button small primary"
              disabled={text === ''}
              onMouseDown={(event) => event.preventDefault()}
              onBlur={input.onBlur}
            >
              Connect
            </button>
          )}
          <button
            type="button"
            className="button small"
            onMouseDown={(event) => event.preventDefault()}
            onBlur={input.onBlur}
            onClick={() => void (asking ? answer(false) : Promise.resolve()).then(() => entry.dismiss())}
          >
            {asking ? 'Cancel' : 'Close'}
          </button>
          <span className="muted">{behind > 0 && `${behind} more waiting`}</span>
          <AnswerKeys />
        </div>
      </form>
    </section>
  );
}
