// One job: its state, its command, how long it has run, and its controls.
import { Check, Circle, CircleDot, CirclePause, type LucideIcon, Pause, Play, Square, X } from 'lucide-react';
import { type ComponentType, type ReactNode, useEffect, useRef, useState } from 'react';
import type { JobSummary } from '@shared/api/jobs';
import type { PaneStatus } from '@shared/api/panes';
import { Alert, useAttempt } from '../../ui/Alert';
import { IconButton } from '../../ui/IconButton';
import { Status } from '../../ui/Status';
import { durationText } from '../../ui/times';
import { useKeyboardRescue } from './use-keyboard-rescue';

type Control = 'jobs.pause' | 'jobs.resume' | 'jobs.stop';

export interface JobLineProps {
  job: JobSummary;
  /** The row is visible, so its running time is kept up to date. */
  ticking: boolean;
  /** Without it, the row has no controls. */
  onControl: ((operation: Control) => Promise<unknown>) | undefined;
  /** Its output is the one on show. */
  current?: boolean;
  /** Without it, the row cannot be clicked. */
  onOpen?: (() => void) | undefined;
  /** The row has gone while it had the keyboard. */
  onKeyboardLost?: () => void;
}

const SECOND_MS = 1000;

const StopIcon = (): ReactNode => <Square fill="currentColor" className="job-stop" />;

function lookOf({ state, stopped, exit_code }: JobSummary): [LucideIcon, PaneStatus, string] {
  if (state === 'running') return [CircleDot, 'working', 'running'];
  if (state === 'paused') return [CirclePause, 'needs_input', 'paused'];
  if (stopped) return [Square, 'idle', 'stopped'];
  if (exit_code === undefined) return [Circle, 'idle', 'ended'];
  return exit_code === 0 ? [Check, 'done', 'done'] : [X, 'failed', `exit ${exit_code}`];
}

function RunningTime({ job, ticking }: Pick<JobLineProps, 'job' | 'ticking'>): ReactNode {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = ticking ? setInterval(() => setNow(Date.now()), SECOND_MS) : undefined;
    return () => clearInterval(timer);
  }, [ticking]);
  const seconds = Math.max(0, Math.floor(((job.ended_ms ?? now) - job.started_ms) / SECOND_MS));
  return (
    <span className="job-time muted">
      {seconds < 60 ? `${seconds} s` : durationText(seconds * SECOND_MS)}
    </span>
  );
}

export function JobLine(props: JobLineProps): ReactNode {
  const { job, ticking, current, onControl, onOpen, onKeyboardLost } = props;
  const opener = useRef<HTMLButtonElement>(null);
  const row = useKeyboardRescue(() => onKeyboardLost?.());
  const controls = useKeyboardRescue(() => (opener.current ? opener.current.focus() : onKeyboardLost?.()));
  const [failure, attempt] = useAttempt();
  const [Icon, status, word] = lookOf(job);
  const paused = job.state === 'paused';
  const name = job.title ?? job.command;
  const control = (title: string, operation: Control, icon: ComponentType): ReactNode =>
    onControl && (
      <IconButton
        ref={controls}
        icon={icon}
        label={`${title} ${name}`}
        title={title}
        keepsKeyboard
        onClick={() => attempt(onControl(operation))}
      />
    );
  const summary = (
    <>
      <Status status={status} icon={Icon} worded={word} />
      {job.title && <span className="job-title clip">{job.title}</span>}
      <code className={job.title ? 'clip muted' : 'clip'}>{job.command}</code>
      {job.connection && <span className="clip muted">on {job.connection}</span>}
      <RunningTime job={job} ticking={ticking && job.ended_ms === undefined} />
    </>
  );
  return (
    <li ref={row} className="job" data-current={current || undefined}>
      {onOpen ? (
        <button
          ref={opener}
          className="job-open"
          title={job.command}
          aria-current={current}
          // A click leaves the keyboard in the terminal or composer.
          onMouseDown={(event) => event.preventDefault()}
          onClick={onOpen}
        >
          {summary}
        </button>
      ) : (
        <span className="job-open" title={job.command}>
          {summary}
        </span>
      )}
      <span className="job-controls">
        {job.can_pause &&
          (paused ? control('Resume', 'jobs.resume', Play) : control('Pause', 'jobs.pause', Pause))}
        {job.state !== 'exited' && control('Stop', 'jobs.stop', StopIcon)}
      </span>
      <Alert text={failure} />
    </li>
  );
}
