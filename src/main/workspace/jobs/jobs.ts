// Every pane's jobs, from all their sources. They last as long as the pane, and are not stored.
import { randomBytes } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { ParsedInput } from '@shared/api';
import type { JobSummary } from '@shared/api/jobs';
import type { RunningProcess } from '@shared/api/lifecycle';
import type { Remote } from '@shared/connection';
import { messageOf, RequestError } from '@shared/errors';
import { listProcesses } from '@system/processes/table';
import type { Connections } from '../../machines/connections/connections';
import type { RemoteProcesses } from '../../machines/connections/remote-processes';
import { JOB_SCRIPT, remoteJob } from '../../machines/connections/remote-shell';
import type { WorktreeRecords } from '../../repository/worktrees/records';
import type { Common } from '../../storage/common';
import type { ShellSetup } from '../../terminal/setup/shell-setup';
import type { Shells } from '../../terminal/shells/shells';
import type { Pane } from '../panes/pane';
import type { Panes } from '../panes/panes';
import type { Ports } from '../panes/ports';
import { rowsByJob } from './closing';
import { FoundJob } from './found-job';
import type { Job } from './job';
import { removeLeftovers } from './leftovers';
import { Spool } from './output';
import { PipedJob, type RemoteJob } from './piped-job';
import { ProviderJobs, type ProviderJobsOptions } from './provider-jobs';

export interface JobsOptions extends Common<'system' | 'notices' | 'changed'> {
  /** Where the output files go. */
  folder: string;
  panes: Panes;
  shells: Shells;
  shellSetup: ShellSetup;
  connections: Connections;
  remoteProcesses: RemoteProcesses;
  worktreeRecords: WorktreeRecords;
  ports: Ports;
}

/** In one pane: more servers and watchers than a project has, and few enough to stop an agent in a loop. */
const MAX_RUNNING = 32;
/** How many ended jobs a pane keeps. Each may hold a full output file. */
const ENDED_KEPT = 32;

export class Jobs {
  readonly #jobs = new Map<Pane, Job[]>();
  readonly #providers = new Map<Pane, ProviderJobs>();

  constructor(private readonly options: JobsOptions) {
    removeLeftovers(options.folder, options.notices);
    options.panes.closed.on((pane) => {
      const jobs = this.of(pane);
      this.#jobs.delete(pane);
      this.#providers.get(pane)?.close();
      this.#providers.delete(pane);
      for (const job of jobs) {
        job.abandon();
        job.output?.discard();
      }
    });
  }

  /** Oldest first. */
  of(pane: Pane): readonly Job[] {
    return this.#jobs.get(pane) ?? [];
  }

  summaries(pane: Pane): JobSummary[] {
    return this.of(pane).map(({ summary }) => summary);
  }

  async start(
    pane: Pane,
    request: ParsedInput<'jobs.create'>,
    remote?: Remote,
    callerGone?: AbortSignal,
  ): Promise<PipedJob> {
    const { connections, remoteProcesses } = this.options;
    if (!remote) return this.#start(pane, request, undefined);
    const hold = connections.hold(remote, pane.id);
    try {
      const link = await hold.ready;
      // A caller that gave up would start another job, and never learn of this one.
      if (callerGone?.aborted) throw new RequestError(409, 'The caller did not wait for the connection.');
      const cwd = request.cwd ?? (pane.record.connection === remote.name ? pane.cwd : undefined);
      const job = await this.#start(pane, request, {
        connection: remote,
        launch: link.launch({ script: JOB_SCRIPT, tty: false }),
        firstLine: (marker) =>
          remoteJob({ connection: remote, cwd }, marker, {
            command: request.cmd,
            env: request.env ?? {},
            shell: this.options.shellSetup.namedForAgents,
          }),
        signal: (marker, signal) => remoteProcesses.signal(remote, marker, signal),
      });
      const releaseIfOver = (): unknown => job.running || hold.release();
      job.changed.on(releaseIfOver);
      releaseIfOver();
      return job;
    } catch (error) {
      hold.release();
      throw error;
    }
  }

  async #start(
    pane: Pane,
    request: ParsedInput<'jobs.create'>,
    remote: RemoteJob | undefined,
  ): Promise<PipedJob> {
    const { system, folder, panes, shells, shellSetup } = this.options;
    const env = remote?.launch.env ?? { ...(await shellSetup.guardedEnvironment(pane.id)), ...request.env };
    // The pane may have closed meanwhile, and nothing would then end the job.
    panes.stillOpen(pane);
    const cwd = remote ? panes.directoryOf(pane) : (request.cwd ?? panes.folders.own(pane));
    if (this.of(pane).filter(({ running }) => running).length >= MAX_RUNNING)
      throw new RequestError(409, `This pane already has ${MAX_RUNNING} jobs running; stop one first.`);
    let output: Spool | undefined;
    try {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      output = new Spool(join(folder, `job-${randomBytes(6).toString('hex')}.log`));
      const job = new PipedJob({
        system,
        shell: remote?.launch.file ?? shellSetup.agentShell(env),
        command: request.cmd,
        title: request.title || undefined,
        cwd,
        env: remote ? env : { ...this.options.worktreeRecords.variablesIn(cwd), ...env },
        remote,
        captureStdin: request.capture_stdin,
        output,
        adopt: (pid) => shells.processTrees.adoptJob(pane.id, pid, remote?.connection),
      });
      if (job.pid) this.#add(pane, job);
      await job.spawned;
      return job;
    } catch (error) {
      output?.discard();
      throw new RequestError(500, `The job could not be started (${messageOf(error)}).`);
    }
  }

  /** A new run of the pane's provider begins, and reports to what this returns. */
  providerStarted(
    pane: Pane,
    provider: Pick<ProviderJobsOptions, 'marker' | 'pid' | 'announces'>,
  ): ProviderJobs {
    const jobs =
      this.#providers.get(pane) ??
      new ProviderJobs({
        ...provider,
        system: this.options.system,
        add: (job) => this.#add(pane, job),
        failed: (error) => this.#warn(error),
      });
    this.#providers.set(pane, jobs);
    // What an earlier run held is on its own now.
    jobs.providerGone();
    return jobs;
  }

  /** Forgets the ended jobs, except the `keep` that ended last. */
  clear(pane: Pane, keep = 0): void {
    if (!this.#jobs.has(pane)) return;
    const forgotten = this.of(pane)
      .filter(({ running }) => !running)
      .toSorted((a, b) => (b.endedMs ?? 0) - (a.endedMs ?? 0))
      .slice(keep);
    for (const job of forgotten) job.output?.discard();
    const left = this.of(pane).filter((job) => !forgotten.includes(job));
    this.#jobs.set(pane, left);
    this.options.changed.emit();
  }

  /** How many running jobs would end with the pane's provider. */
  heldByProvider(pane: Pane): number {
    return this.of(pane).filter((job) => job instanceof FoundJob && job.held && job.running).length;
  }

  /** What closing these panes would end, with one row for each job. `others` is what the reaper has found. */
  async runningIn(panes: readonly Pane[], others: RunningProcess[]): Promise<RunningProcess[]> {
    const processes = [...this.#leadersIn(panes), ...others];
    const jobs = panes.flatMap((pane) => this.of(pane));
    const agents = panes.flatMap((pane) => {
      const { record, shell } = pane;
      return this.#providers.get(pane)?.pid ?? ((record.provider && record.command && shell?.pid) || []);
    });
    if (processes.length === 0 || jobs.length + agents.length === 0) return processes;
    return rowsByJob(processes, await listProcesses(this.options.system), jobs, agents);
  }

  /** The first process of each job that Tandem runs, which the reaper leaves out. */
  #leadersIn(panes: readonly Pane[]): RunningProcess[] {
    return panes.flatMap((pane) =>
      this.of(pane).flatMap((job) => {
        if (!(job instanceof PipedJob) || !job.pid) return [];
        const { title, command } = job.summary;
        const name = title ?? command.trim().split(/\s/, 1).join('');
        return { block_id: pane.id, pid: job.pid, name, command, detached: false };
      }),
    );
  }

  #add(pane: Pane, job: Job): void {
    this.#jobs.set(pane, [...this.of(pane), job]);
    this.options.shells.processTrees.stirred();
    job.changed.on(() => this.clear(pane, ENDED_KEPT));
    for (const signal of [job.changed, ...(job instanceof PipedJob ? [job.printed] : [])])
      signal.on(() => this.options.ports.stir());
    job.failed.on((error) => this.#warn(error));
    job.changed.emit();
  }

  #warn(error: unknown): void {
    const text = `Could not look for agents' background jobs (${messageOf(error)}), so their list may be out of date.`;
    this.options.notices.post('jobs', 'warning', text, () => listProcesses(this.options.system));
  }
}
