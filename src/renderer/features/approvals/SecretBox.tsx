// The masked box for a password prompt that an agent's command has stopped at.
import './secret-box.css';
import { KeyRound } from 'lucide-react';
import type { ReactNode } from 'react';
import type { PaneState, SharingState, ShellState } from '@shared/state';
import { submitTo } from '../../ui/submit';
import type { PaneProps } from '../../workbench/outlets';
import { useWorkbench } from '../../workbench/workbench';
import { newsOf } from './secret-entry';
import { useSecretField } from './use-secret-field';

interface Props {
  pane: PaneState;
  shell: ShellState;
  sharing: SharingState;
}

function SecretBox({ pane, shell, sharing }: Props): ReactNode {
  const workbench = useWorkbench();
  const { entry, state, hasKeyboard, warning, input, focus } = useSecretField(pane, sharing);
  const { secret, phase } = state;
  if (!secret) return null;
  const news = newsOf(state);
  const send = (): Promise<void> =>
    entry.send((text, prompt) => workbench.client.call('shells.secret', { id: shell.id, text, prompt }));
  return (
    <form
      className="secret-box"
      aria-label="Password prompt"
      onSubmit={submitTo(() => (phase === 'gone' ? entry.dismiss() : send()))}
    >
      <p className="secret-asker">
        <code className="clip" title={secret.command ?? undefined}>
          {secret.command ?? secret.program}
        </code>
        {phase === 'asking' ? 'asks' : 'asked'} for a password
      </p>
      <div className="secret-row">
        <KeyRound />
        <input
          {...input}
          className="field"
          aria-label={`Password for ${secret.program}`}
          placeholder={secret.text || 'Password'}
        />
        <button
          className={phase === 'asking' ? 'button primary' : 'button'}
          aria-disabled={phase === 'sending' || phase === 'checking'}
          onMouseDown={(event) => event.preventDefault()}
          onBlur={input.onBlur}
        >
          {phase === 'gone' ? 'Close' : 'Send'}
        </button>
      </div>
      {warning && (
        <p className="secret-apart" role="alert">
          {warning}
        </p>
      )}
      <p className={news?.problem ? 'problem' : 'muted'} role={news?.problem ? 'alert' : undefined}>
        {news?.text ?? (
          <>
            Goes only to <code>{secret.program}</code>. The agent never sees it
            {secret.sudo ? ', but can use sudo here until that expires.' : '.'}
          </>
        )}
        {hasKeyboard && <span className="muted"> Esc gives the keyboard back.</span>}
      </p>
      {secret.sudo && phase !== 'gone' && (
        <label>
          <input
            type="checkbox"
            checked={sharing.endingSudo}
            onBlur={input.onBlur}
            onChange={(event) => {
              workbench.act('shells.endSudo', { id: shell.id, enabled: event.target.checked });
              focus();
            }}
          />
          End that when this command finishes
        </label>
      )}
    </form>
  );
}

export function DrawerSecret({ pane }: PaneProps): ReactNode {
  const { sharedShell: shell, sharing } = pane;
  return shell && sharing && <SecretBox key={shell.id} pane={pane} shell={shell} sharing={sharing} />;
}
