// Shows that the next message will tell the agent what the person has run in the shared shell, and lets them undo that.
import { SquareTerminal, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { UntoldCommand } from '@shared/transcript';
import { revealed } from '../../../transcript/text/plain';
import { IconButton } from '../../../ui/IconButton';

interface Props {
  commands: readonly UntoldCommand[];
  onRemove: (lastId: number) => void;
}

const LINE_CHARS = 200;

const lineOf = ({ command }: UntoldCommand): string => revealed(command.slice(0, LINE_CHARS));

function outcomeOf({ running, exit_code }: UntoldCommand): string {
  return running ? 'running' : exit_code === null ? 'ended' : `exit code ${exit_code}`;
}

export function UntoldChip({ commands, onRemove }: Props): ReactNode {
  const last = commands.at(-1);
  if (!last) return null;
  const all = commands.map((each) => `${lineOf(each)} (${outcomeOf(each)})`);
  return (
    <section
      className="untold-chip"
      aria-label="Commands that you ran"
      title={['Your next message tells the agent that you ran:', ...all].join('\n')}
    >
      <SquareTerminal aria-hidden />
      <span>You ran</span>
      <code className="clip">{lineOf(last)}</code>
      <span data-failed={Boolean(last.exit_code) || undefined}>{outcomeOf(last)}</span>
      {commands.length > 1 && <span>and {commands.length - 1} more</span>}
      <IconButton
        icon={X}
        label="Do not tell the agent"
        title="Do not tell the agent"
        onClick={() => onRemove(last.id)}
      />
    </section>
  );
}
