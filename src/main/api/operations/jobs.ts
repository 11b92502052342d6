// Jobs. To an agent, a job that it did not start in its own pane gets the empty answer, whether or not it exists.
import type { jobOperations } from '@shared/api/jobs';
import { RequestError } from '@shared/errors';
import type { PaneId } from '@shared/ids';
import type { Caller } from '../../access/credentials';
import { readLog } from '../../terminal/output/read';
import type { Job } from '../../workspace/jobs/job';
import { JOB_SIZE } from '../../workspace/jobs/output';
import { PipedJob } from '../../workspace/jobs/piped-job';
import { waitOn } from '../../workspace/jobs/wait';
import type { Uses } from '../services';
import { checkedConnection, consentToStart } from './consent';
import { directoryField } from './fields';
import type { Handlers } from './handler';
import { paneIdOf } from './ptyshell';

export function jobHandlers(
  services: Uses<'access' | 'connections' | 'consent' | 'jobs' | 'panes' | 'statusLines' | 'system'>,
): Handlers<keyof typeof jobOperations> {
  const { access, system, jobs, panes, statusLines } = services;

  function reach(
    caller: Caller,
    { agent_block_id, shell_id }: { agent_block_id?: PaneId | undefined; shell_id: string },
  ): PipedJob | undefined {
    const job = panes.all
      .filter(({ id }) => id === (agent_block_id ?? id) && (caller.kind !== 'agent' || caller.pane === id))
      .flatMap((pane) => jobs.of(pane))
      .find(({ key }) => key === shell_id);
    return job instanceof PipedJob ? job : undefined;
  }

  function listed(caller: Caller, target: { pane: PaneId; key: string }): Job {
    const job = jobs.of(access.pane(caller, target.pane)).find(({ key }) => key === target.key);
    if (!job) throw new RequestError(404, `There is no job ${target.key} in that pane.`);
    return job;
  }

  return {
    async 'jobs.create'(input, call) {
      const { caller, signal } = call;
      const id = paneIdOf(caller, input.agent_block_id);
      const own = panes.find(caller.kind === 'agent' ? caller.pane : id);
      const remote = await checkedConnection(services, caller, input.connection || own?.record.connection);
      const pane = access.pane(caller, id);
      const consented = await consentToStart(
        services,
        call,
        remote,
        `It wants to start a job there: ${input.cmd}`,
      );
      const cwd = input.cwd && !remote ? directoryField(system, 'cwd', input.cwd) : input.cwd || undefined;
      const { key } = await jobs.start(pane, { ...input, cwd }, remote, signal);
      consented(key);
      return { shell_id: key };
    },

    'jobs.input': (input, { caller }) =>
      reach(caller, input)?.write(input.text) ?? { written: false, reason: 'not_running' },

    'jobs.status'(input, { caller }) {
      const job = reach(caller, input);
      return {
        running: job?.running ?? false,
        exit_code: job?.summary.exit_code,
        line_count: job?.output.lines ?? 0,
      };
    },

    async 'jobs.end'(input, { caller }) {
      const job = reach(caller, input);
      if (!job?.running) return { stopped: false };
      await job.stop();
      return { stopped: true };
    },

    'jobs.read'(input, { caller }) {
      const log = reach(caller, input)?.output;
      return log ? readLog(log, JOB_SIZE, input) : { content: '', truncated: false, end: 0 };
    },

    'jobs.wait'(input, { caller, signal }) {
      const job = reach(caller, input);
      if (!job) throw new RequestError(404, `There is no job ${input.shell_id} in this pane.`);
      if (input.until === 'ready')
        throw new RequestError(400, 'until: a job has no prompt; choose done, pattern, quiet or exit.');
      return waitOn(job, input, signal);
    },

    'jobs.list'({ pane }, { caller }) {
      const all = jobs.summaries(access.pane(caller, pane));
      const owner = access.grantOf(caller) === 'owner';
      return {
        supported: system.os !== 'windows',
        jobs: all.map(({ output_path, output_error, ...job }) =>
          owner ? Object.assign(job, { output_path, output_error }) : job,
        ),
        statuses: statusLines.of(pane),
      };
    },

    'jobs.output': (input, { caller }) =>
      listed(caller, input).output?.tail(input.from) ?? { text: '', from: 0, size: 0 },

    'jobs.stop': (input, { caller }) => listed(caller, input).stop(),

    'jobs.pause': (input, { caller }) => listed(caller, input).setPaused(true),

    'jobs.resume': (input, { caller }) => listed(caller, input).setPaused(false),

    'jobs.clear': ({ pane }, { caller }) => jobs.clear(access.pane(caller, pane)),
  };
}
