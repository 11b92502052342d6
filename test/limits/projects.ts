// Limits on a project's files, its commands and its worktrees.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { range } from 'es-toolkit';
import { onTestFinished, vi } from 'vitest';
import { Git } from '@main/repository/git/git';
import { commandsOf } from '@main/repository/project/commands';
import { NO_PROJECT, parseProject, readProject } from '@main/repository/project/read';
import { copyIncluded } from '@main/repository/worktrees/include';
import { WORKTREE_PORTS } from '@shared/project';
import { currentSystem } from '@system/system';
import { startProject, textOf } from '../support/repository/project';
import { git, makeRepository, write } from '../support/repository/repository';
import { scratchFolder } from '../support/system/scratch';
import { startTandem } from '../support/tandem';
import { until } from '../support/wait';
import { fileOf } from './files';
import { outcomeOf, type Probes } from './probe';

const FIRST_PORT = 20_000;

export function plainGit(): Git {
  const tool = new Git(currentSystem({ HOME: scratchFolder() }), () =>
    Promise.resolve({ PATH: process.env.PATH! }),
  );
  onTestFinished(() => tool.close());
  return tool;
}

const named = (count: number) => Object.fromEntries(range(count).map((index) => [`name ${index}`, 'true']));
const inFile = (project: (amount: number) => object) => () => (amount: number) =>
  !parseProject(JSON.stringify(project(amount))).problem?.startsWith('tandem.json, line 1: ');

/** `prepare` gives the patterns. The copying is called off once it has been let begin. */
const including = (prepare: (repository: string, amount: number) => string) => () => {
  const [repository, tool] = [makeRepository(scratchFolder()), plainGit()];
  const path = join(scratchFolder(), 'work');
  git(repository, 'worktree', 'add', path);
  const ignore = () => undefined;
  return (amount: number) => {
    write(repository, '.worktreeinclude', prepare(repository, amount));
    const copying = {
      copies: {},
      signal: AbortSignal.abort('begun'),
      progress: ignore,
      say: ignore,
      warn: ignore,
    };
    return copyIncluded(tool, { repository, path, branch: 'work' }, copying).then(
      () => true,
      (error: unknown) => error === 'begun' || (/over/.test(String(error)) ? false : Promise.reject(error)),
    );
  };
};

/** A command that waits to be let go. `elapse` fires the timeouts that would have by then, and otherwise lets it go. */
function slowCommand() {
  const folder = scratchFolder();
  const timeouts: [ms: number, controller: AbortController][] = [];
  const real = AbortSignal.timeout.bind(AbortSignal);
  vi.spyOn(AbortSignal, 'timeout').mockImplementation((ms) => {
    const controller = new AbortController();
    timeouts.push([ms, controller]);
    return AbortSignal.any([controller.signal, real(ms)]);
  });
  let runs = 0;
  return {
    command: `cd '${folder}'; printf x >> began; until rm go 2>/dev/null; do sleep 0.02; done`,
    elapse: async (minutes: number) => {
      await until(
        () => textOf(folder, 'began')?.length,
        (count) => count === runs + 1,
      );
      runs++;
      const [ms, controller] = timeouts.at(-1)!;
      if (minutes * 60_000 > ms) controller.abort();
      else write(folder, 'go');
    },
  };
}

export const PROJECTS: Probes = {
  async Worktrees() {
    const { tandem, repository } = await startProject({});
    const { worktreeRecords: records, work } = tandem.services;
    const { worktree } = await work.make({ from: repository });
    records.delete(worktree);
    let count = 0;
    // All but the last are only records, and that one has ports which were free a moment ago.
    return (amount) => {
      const ports = range(amount).map((index) => FIRST_PORT + index * WORKTREE_PORTS);
      for (const port of count++ === 0 ? ports.filter((one) => one !== worktree.port) : [])
        records.add({ ...worktree, path: `${worktree.path}-${port}`, port });
      return outcomeOf(() =>
        records.withPorts(worktree.path, async (port) => records.add({ ...worktree, port })),
      );
    };
  },
  async 'Branches offered for a new one'() {
    const { owner } = await startTandem();
    const cwd = makeRepository(scratchFolder());
    return async (amount) => {
      const input = range(amount - 1)
        .map((index) => `update refs/heads/topic-${index} main\n`)
        .join('');
      execFileSync('git', ['update-ref', '--stdin'], { cwd, input });
      return (await owner.get(`worktrees/source?${new URLSearchParams({ cwd })}`)).branches.length === amount;
    };
  },
  '`tandem.json` or `.worktreeinclude`': () => (amount) => {
    const folder = scratchFolder();
    write(folder, 'tandem.json', '{"setup": "true"}'.padEnd(amount));
    return readProject(folder).setup === 'true';
  },
  'Services in a project': inFile((amount) => ({ services: named(amount) })),
  'Checks in a project': inFile((amount) => ({ checks: named(amount) })),
  'Characters in the name of either': inFile((amount) => ({ checks: { ['x'.repeat(amount)]: 'true' } })),
  "Characters in a project's command": inFile((amount) => ({ setup: 'x'.repeat(amount) })),
  'Panes in a layout': inFile((amount) => ({ layout: [{ row: range(amount).map(() => ({})) }] })),
  'A script whose changes need your approval': () => (amount) => {
    const folder = scratchFolder();
    fileOf(amount, folder, 'set-up.sh');
    return commandsOf({ ...NO_PROJECT, setup: './set-up.sh' }, folder, folder)[0]!.scripts.length === 1;
  },
  async 'Approved commands that are remembered'() {
    const { worktrees } = (await startTandem()).services.store;
    let count = 0;
    return (amount) => {
      worktrees.trust('shop', range(count, (count = amount)).map(String));
      return worktrees.trusted().some(({ digest }) => digest === '0');
    };
  },
  'Patterns in `.worktreeinclude`': including((_, amount) => '.env\n'.repeat(amount)),
  'Their size': including((repository, amount) => (fileOf(amount, repository, '.env'), '.env')),
  async 'Minutes that a teardown runs'() {
    const { command, elapse } = slowCommand();
    const { tandem, open } = await startProject({});
    await open();
    const { removals, worktreeRecords } = tandem.services;
    return async (amount) => {
      const [warning] = await Promise.all([
        removals.tearDown(worktreeRecords.all[0]!, command),
        elapse(amount),
      ]);
      return !warning?.includes('was stopped');
    };
  },
  async 'Minutes that a check runs'() {
    const { command, elapse } = slowCommand();
    const { tandem, open, answer, settled } = await startProject({ checks: { slow: command } });
    const { id } = await open();
    const allowed = answer();
    await settled(id);
    return async (amount) => {
      const [{ checks }] = await Promise.all([
        tandem.owner.post(`worktrees/${id}/checks`, {}),
        elapse(amount),
        allowed,
      ]);
      return checks[0]!.state !== 'failed';
    };
  },
};
