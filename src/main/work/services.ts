// A worktree's services: the project's long-running commands, each with a port and an output of its own.
import { range } from 'es-toolkit';
import type { ServiceSummary } from '@shared/api/worktrees';
import { messageOf, RequestError } from '@shared/errors';
import { PROJECT_FILE, WORKTREE_PORTS } from '@shared/project';
import { Signal } from '@shared/signal';
import { quote } from '@shared/wording';
import type { Project } from '../repository/project/read';
import type { WorktreeRecords } from '../repository/worktrees/records';
import type { WorktreeRecord } from '../storage/database/worktree-store';
import type { OutputFile, Spool } from '../workspace/jobs/output';
import type { Ports } from '../workspace/panes/ports';
import type { Members } from './members';
import { commandsIn, outputName, projectOf, type Run, type Runner } from './runner';
import type { Trust } from './trust';

export interface ServicesOptions {
  changed: Signal;
  worktreeRecords: WorktreeRecords;
  members: Members;
  ports: Ports;
  runner: Runner;
  trust: Trust;
}

/** One that has been started in this run of Tandem. */
interface Service extends Pick<ServiceSummary, 'state' | 'command' | 'port'> {
  /** Fires when it is stopped. Each start has another. */
  stop: AbortController;
  run?: Run | undefined;
  output?: Spool | undefined;
  /** Its processes are being ended, and still have its port. */
  ending: Promise<unknown>;
}

const isLive = (service: Service | undefined): boolean =>
  service?.state === 'running' || service?.state === 'waiting';

export class WorktreeServices {
  /** A service has ended unasked, or could not start. */
  readonly died = new Signal<{ worktree: WorktreeRecord; message: string }>();
  readonly started = new Signal<{ worktree: WorktreeRecord; name: string }>();
  readonly #services = new WeakMap<WorktreeRecord, Map<string, Service>>();
  /** As last read. The state is built from this, and so reads no file. */
  readonly #projects = new WeakMap<WorktreeRecord, Project>();
  #quitting = false;

  constructor(private readonly options: ServicesOptions) {}

  projectOf(worktree: WorktreeRecord): Project {
    return this.#projects.get(worktree) ?? this.reread(worktree);
  }

  reread(worktree: WorktreeRecord): Project {
    const [before, project] = [this.#projects.get(worktree), projectOf(worktree)];
    this.#projects.set(worktree, project);
    if (before && JSON.stringify(before) !== JSON.stringify(project)) this.options.changed.emit();
    return project;
  }

  /** Those in the project file, and any that still run although they have left it. */
  summaries(worktree: WorktreeRecord): ServiceSummary[] {
    const started = this.#of(worktree);
    const listed = new Map(this.projectOf(worktree).services);
    const names = new Set([
      ...listed.keys(),
      ...[...started.keys()].filter((name) => isLive(started.get(name))),
    ]);
    return [...names].map((name, index) => {
      const service = started.get(name);
      const { run, state = 'stopped' } = service ?? {};
      const live = isLive(service) ? service : undefined;
      return {
        name,
        command: live?.command ?? listed.get(name) ?? '',
        state,
        port: live?.port ?? worktree.port + index,
        listening: state === 'running' && run ? this.options.ports.under(run.marker) : [],
        exit_code: state === 'exited' ? run?.job.exitCode : undefined,
        started_ms: run?.job.startedMs,
      };
    });
  }

  get(worktree: WorktreeRecord, name: string): ServiceSummary {
    const { problem } = this.reread(worktree);
    const all = this.summaries(worktree);
    const service = all.find((candidate) => candidate.name === name);
    if (service) return service;
    const others =
      all.length > 0
        ? `It has ${all.map((other) => quote(other.name)).join(', ')}.`
        : `Its ${PROJECT_FILE} names none.`;
    throw problem
      ? new RequestError(409, problem)
      : new RequestError(404, `That worktree has no service ${quote(name)}. ${others}`);
  }

  outputOf(worktree: WorktreeRecord, name: string): OutputFile {
    return (
      this.#of(worktree).get(name)?.output ??
      this.options.runner.storedOutput(worktree, outputName('service', name))
    );
  }

  /** Resolves once it runs, has failed to, or waits for an approval. One that runs already is left as it is. */
  start(worktree: WorktreeRecord, name: string): Promise<void> {
    const started = this.#of(worktree);
    const before = started.get(name);
    const { services } = this.reread(worktree);
    const index = services.findIndex(([listed]) => listed === name);
    if (isLive(before) || this.#quitting || index < 0) return Promise.resolve();
    // The file's order may have changed while the others ran.
    const taken = [...started.values()].filter(isLive).map(({ port }) => port);
    const port = [worktree.port + index, ...range(worktree.port, worktree.port + WORKTREE_PORTS)].find(
      (one) => !taken.includes(one),
    );
    if (!port)
      throw new RequestError(
        409,
        `All ${WORKTREE_PORTS} of that worktree's ports are in use; stop a service first.`,
      );
    const { output, ending = Promise.resolve() } = before ?? {};
    const service: Service = {
      state: 'running',
      command: services[index]?.[1] ?? '',
      port,
      stop: new AbortController(),
      output,
      ending,
    };
    started.set(name, service);
    this.#want(worktree, name, true);
    return new Promise((resolve) => {
      this.#launch(worktree, name, service, resolve)
        .catch((error: unknown) => this.#die(worktree, name, service, `could not start. ${messageOf(error)}`))
        .finally(resolve);
    });
  }

  /** Starts those that were running when the worktree last had a pane, or when Tandem quit. */
  async resume(worktree: WorktreeRecord): Promise<void> {
    await Promise.allSettled(worktree.services.map(async (name) => this.start(worktree, name)));
  }

  /** Resolves when its processes have gone. */
  async stop(worktree: WorktreeRecord, name: string): Promise<void> {
    this.#want(worktree, name, false);
    await this.#end(this.#of(worktree).get(name), 'stopped');
  }

  /** Stops them all, and remembers which were running. */
  async suspend(worktree: WorktreeRecord): Promise<void> {
    await Promise.all([...this.#of(worktree).values()].map((service) => this.#end(service, 'stopped')));
  }

  async quit(): Promise<void> {
    this.#quitting = true;
    await Promise.all(this.options.worktreeRecords.all.map((worktree) => this.suspend(worktree)));
  }

  #of(worktree: WorktreeRecord): Map<string, Service> {
    const started = this.#services.get(worktree) ?? new Map<string, Service>();
    this.#services.set(worktree, started);
    return started;
  }

  #want(worktree: WorktreeRecord, name: string, wanted: boolean): void {
    const others = worktree.services.filter((other) => other !== name);
    this.options.worktreeRecords.update(worktree, { services: wanted ? [...others, name] : others });
  }

  async #launch(worktree: WorktreeRecord, name: string, service: Service, asking: () => void): Promise<void> {
    const { trust, runner, members, changed } = this.options;
    const { signal } = service.stop;
    await service.ending;
    const allowed = await trust.obtain({
      repository: worktree.repository,
      commands: () => commandsIn(worktree),
      needs: (command) => command.kind === 'service' && command.name === name,
      pane: () => members.of(worktree)[0],
      signal,
      asking() {
        service.state = 'waiting';
        changed.emit();
        asking();
      },
    });
    signal.throwIfAborted();
    const command = typeof allowed === 'string' ? undefined : allowed[0]?.text;
    if (!command) return this.stop(worktree, name);
    const output = runner.newOutput(worktree, outputName('service', name));
    const run = await runner.start(worktree, command, output, signal, { PORT: String(service.port) });
    if (signal.aborted) return run.end();
    Object.assign(service, { state: 'running', command, output, run });
    this.started.emit({ worktree, name });
    const exited = (): void => this.#die(worktree, name, service, `exited with code ${run.job.exitCode}.`);
    if (run.job.pid) run.job.exited.on(exited);
    else exited();
    changed.emit();
  }

  #die(worktree: WorktreeRecord, name: string, service: Service, how: string): void {
    if (service.stop.signal.aborted) return;
    this.#want(worktree, name, false);
    void this.#end(service, 'exited');
    this.died.emit({ worktree, message: `The service ${name} ${how}` });
  }

  async #end(service: Service | undefined, state: 'stopped' | 'exited'): Promise<void> {
    if (!service) return;
    service.stop.abort();
    service.state = state;
    service.ending = Promise.allSettled([service.ending, service.run?.end()]);
    this.options.changed.emit();
    await service.ending;
  }
}
