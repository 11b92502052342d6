// How a tool call stands, as a shape and, unless all went well, in words.
import {
  Ban,
  Check,
  Contrast,
  CircleEllipsis,
  CirclePause,
  CircleQuestionMark,
  Circle,
  X,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { ToolCall } from '@shared/transcript';
import { durationText } from '../../ui/times';

const LOOKS = {
  running: { Icon: Contrast, word: 'Running' },
  waiting: { Icon: Circle, word: 'Waiting' },
  done: { Icon: Check, word: 'Done' },
  failed: { Icon: X, word: 'Failed' },
  denied: { Icon: Ban, word: 'Denied' },
  interrupted: { Icon: CirclePause, word: 'Interrupted' },
  unfinished: { Icon: CircleEllipsis, word: 'Left running' },
  not_run: { Icon: Ban, word: 'Not run' },
  unknown: { Icon: CircleQuestionMark, word: 'Result unknown' },
};

export function ToolStatus({ tool, asking }: { tool: ToolCall; asking: boolean }): ReactNode {
  const { kind, status, exit_code, duration_ms } = tool;
  const ended = status === 'done' || status === 'failed' || status === 'unknown';
  const look = status === 'running' && asking ? 'waiting' : ended && exit_code ? 'failed' : status;
  const { Icon, word } = LOOKS[look];
  const words = ended && exit_code !== undefined ? `Exit ${exit_code}` : look !== 'done' && word;
  return (
    <span className="tool-status">
      {kind === 'command' && ended && duration_ms !== undefined && (
        <span className="tool-time">{durationText(duration_ms)}</span>
      )}
      <span data-look={look}>
        {words ? <Icon aria-hidden /> : <Icon aria-label={word} />}
        {words}
      </span>
    </span>
  );
}
