// One command, as a terminal would have shown it, with how it ended.
import { memo } from 'react';
import type { AgentCommand } from 'tandem-extension';

/** Each with the colour that Tandem gives such a state. */
const OUTCOMES: Record<AgentCommand['status'], [word: string, status: string]> = {
  running: ['running', 'working'],
  waiting: ['waiting', 'needs_input'],
  done: ['done', 'done'],
  failed: ['failed', 'failed'],
  denied: ['denied', 'idle'],
  interrupted: ['interrupted', 'idle'],
  unfinished: ['left running', 'idle'],
  not_run: ['not run', 'idle'],
  unknown: ['result unknown', 'idle'],
};

export const CommandBlock = memo(({ command, marked }: { command: AgentCommand; marked: boolean }) => {
  const { id, output, truncated, exit_code, duration_ms } = command;
  const [word, status] = exit_code ? [`exit ${exit_code}`, 'failed'] : OUTCOMES[command.status];
  const seconds =
    duration_ms !== undefined && duration_ms >= 100 && ` · ${(duration_ms / 1000).toFixed(1)} s`;
  return (
    <li className="ct-command" data-command={id} aria-current={marked || undefined}>
      <div className="ct-line">
        <span className="ct-prompt" aria-hidden>
          $
        </span>
        <code className="spacer">{command.command}</code>
        <span className="status" data-status={status}>
          {word}
          {seconds}
        </span>
      </div>
      {truncated && <p className="muted">Earlier output is left out.</p>}
      {output && <pre>{output.trimEnd()}</pre>}
    </li>
  );
});
