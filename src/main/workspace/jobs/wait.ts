// An agent's wait on a job that it started.
import type { ParsedInput } from '@shared/api';
import type { RunResult, RunState } from '@shared/api/commands';
import { nextSignal } from '@system/next-signal';
import { commandText } from '../../terminal/sharing/command-text';
import { compilePattern, PatternSearch } from '../../terminal/sharing/pattern';
import { JOB_SIZE } from './output';
import type { PipedJob } from './piped-job';

export async function waitOn(
  job: PipedJob,
  { until, pattern, quiet_ms, timeout_ms }: ParsedInput<'jobs.wait'>,
  abort: AbortSignal,
): Promise<RunResult> {
  const output = { log: job.output, size: JOB_SIZE };
  const search = until === 'pattern' ? new PatternSearch(output, compilePattern(pattern)) : undefined;
  const deadline = performance.now() + timeout_ms;
  const result = async (state: RunState): Promise<RunResult> => ({
    state,
    shell_id: job.key,
    offset: 0,
    exit_code: job.summary.exit_code,
    duration_ms: job.endedMs === undefined ? undefined : job.endedMs - job.startedMs,
    ...(await commandText(output, { start: 0 })),
  });
  for (;;) {
    // Taken before the search, which must then cover all that was printed before the end.
    const [running, end] = [job.running, job.output.end];
    const found = await search?.step(0, end);
    if (found === 'matched') return await result('matched');
    const left = abort.aborted ? 0 : deadline - performance.now();
    if (found === 'more' && left > 0) continue;
    if (!running) return await result(until === 'exit' ? 'exited' : 'done');
    const untilQuiet = until === 'quiet' ? job.printedAt + quiet_ms - performance.now() : Infinity;
    if (untilQuiet <= 0) return await result('quiet');
    if (left <= 0) return await result('running');
    if (job.running && end === job.output.end)
      await nextSignal([job.changed, job.printed], Math.min(left, untilQuiet), abort);
  }
}
