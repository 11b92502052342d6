// A worktree's life: services, checks, landing and discarding, left in peace or cut short by `kill -9`.
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { commit, everythingIn, git, write } from '../../test/support/repository/repository.ts';
import { until } from '../../test/support/wait.ts';
import type { Dice } from '../dice.ts';
import { SERVICES, type Tree } from '../project.ts';
import { type Act, PROMPT, type Stage } from '../stage.ts';
import { startedWith } from '../system.ts';
import { eventsOf } from './inbox.ts';

/** Commits some work. Gives the request that lands it, and the check that it has landed once. */
function toLand(stage: Stage, dice: Dice, tree: Tree) {
  const { project, ledger } = stage;
  const words = Array.from({ length: dice.between(1, 3) }, () => dice.word());
  for (const word of words) commit(tree.path, `landed/${word}`, word);
  const [how, before] = [dice.pick(['merge', 'squash', 'rebase']), project.git('rev-parse', 'main')];
  // The base moves too, so that there is something to merge.
  const moved = dice.oneIn(2) ? [dice.word()] : [];
  for (const word of moved) {
    write(project.repository, `landed/${word}`, word);
    project.git('add', 'landed');
    project.git('commit', '-m', 'Move on');
  }
  const check = () => {
    const all = [...words, ...moved].toSorted();
    ledger.same(
      15,
      `a ${how} takes in all of the work, once`,
      {
        files: project.git('diff', '--name-only', before, 'main').split('\n'),
        texts: all.map((word) => stage.read(`shop/landed/${word}`)),
        commits: Number(project.git('rev-list', '--count', `${before}..main`)) - moved.length,
      },
      {
        files: all.map((word) => `landed/${word}`),
        texts: all,
        commits: { merge: words.length + 1, squash: 1, rebase: words.length }[how],
      },
    );
    ledger.did(`landings: ${how}`);
  };
  return { land: () => stage.owner.post(`worktrees/${tree.id}/land`, { how }), check };
}

/** Leaves work that is committed, staged, unstaged, untracked and ignored. Gives the check that it is all there. */
function toKeep({ ledger }: Stage, dice: Dice, { path }: Tree): () => void {
  commit(path, 'committed', dice.word());
  write(path, 'staged', dice.word());
  git(path, 'add', 'staged');
  for (const name of ['staged', 'untracked', '.env']) write(path, name, dice.word());
  const before = everythingIn(path);
  return () => ledger.same(15, 'a restored worktree has all that it had', everythingIn(path), before);
}

async function failures(stage: Stage, { pane }: Tree, source: string): Promise<(string | null)[]> {
  return (await eventsOf(stage, pane)).filter((one) => one.source === source).map(({ message }) => message);
}

/** Two people restart a service at once, one dies, and all stop with the last pane and start with the next. */
export const services: Act = (stage, dice) =>
  stage.withProject(async (project) => {
    const { owner, ledger } = stage;
    const tree = await project.open(dice);
    const agent = await stage.agentOf(tree.pane);
    const index = dice.between(0, SERVICES.length - 1);
    const route = `worktrees/${tree.id}/services/${SERVICES[index]}` as const;
    await Promise.all(
      [owner, agent].map(async (from) => {
        await dice.dawdle(100);
        await from.post(route, { action: 'restart' });
      }),
    );
    ledger.did('services restarted', 2);
    process.kill((await project.serves(tree))[index]!, 'SIGKILL');
    ledger.did('services killed');
    await ledger.becomes(16, 'a service that dies is listed once', async () => [
      await failures(stage, tree, 'service'),
      [`The service ${SERVICES[index]} exited with code 137.`],
    ]);
    await owner.post(route, { action: 'start' });
    await project.serves(tree);

    await stage.close(tree.pane);
    // Without this wait, the next pane comes while the services are still ending.
    if (dice.oneIn(2)) await project.rests(tree);
    const next = await owner.post('panes', { view: 'agent', worktree_id: tree.id, focus: false });
    await project.serves(tree);
    await stage.close(next.block_id);
    await project.rests(tree);
    const { removed, reason } = await owner.delete(`worktrees/${tree.id}`, {});
    ledger.holds(15, 'a worktree with no work in it can be removed', removed, reason);
  });

/** The checks fail, go stale and pass. The work lands, and what is done after that is discarded and restored. */
export const landing: Act = (stage, dice) =>
  stage.withProject(async (project) => {
    const { owner, ledger } = stage;
    const tree = await project.open(dice);
    const run = async () =>
      (await owner.post(`worktrees/${tree.id}/checks`, {})).checks.map(({ state }) => state);
    write(tree.path, 'broken');
    ledger.same(10, "a check's result is the real one", await run(), ['failed', 'passed']);
    rmSync(join(tree.path, 'broken'));
    const { land, check } = toLand(stage, dice, tree);
    await ledger.becomes(10, 'a result for other files is stale', async () => [
      (await project.summary(tree))?.checks.map(({ state }) => state),
      ['stale', 'stale'],
    ]);
    ledger.same(10, "a check's result is the real one", await run(), ['passed', 'passed']);
    ledger.did('checks run', 4);
    ledger.same(16, 'a check that fails is listed once', await failures(stage, tree, 'check'), [
      'Check failed: sound',
    ]);

    // The second is either turned away or finds nothing left to do.
    const answers = await Promise.allSettled([land(), dice.dawdle(500).then(land)]);
    const landed = answers.some((answer) => answer.status === 'fulfilled' && answer.value.landed);
    ledger.holds(15, 'work with no conflict lands', landed, answers);
    check();

    const isKept = toKeep(stage, dice, tree);
    await stage.close(tree.pane);
    const { removed } = await owner.delete(`worktrees/${tree.id}`, {});
    ledger.same(15, 'a worktree with work in it is not removed', removed, false);
    await stage.discard(tree.id);
    await project.rests(tree);
    if (dice.oneIn(4)) project.git('gc', '--quiet', '--prune=now');
    await owner.post(`worktrees/${tree.id}/restore`);
    ledger.did('worktrees discarded and restored');
    isKept();
  });

/** `kill -9` while one worktree lands, one is discarded, one is restored and one is made. */
export const killAtWork: Act = (stage, dice) =>
  stage.withProject(async (project) => {
    const { app, ledger, owner } = stage;
    const [lands, goes, returns] = [
      await project.open(dice),
      await project.open(dice),
      await project.open(dice),
    ];
    const { land, check } = toLand(stage, dice, lands);
    const kept = [goes, returns].map((tree) => toKeep(stage, dice, tree));
    const start = performance.now();
    await owner.post(`worktrees/${returns.id}/discard`);
    // The moment of the kill follows the machine's speed, so that it falls inside the calls.
    const callMs = Math.ceil(performance.now() - start);
    const calls = Object.entries({
      landings: land,
      discards: () => owner.post(`worktrees/${goes.id}/discard`),
      restores: () => owner.post(`worktrees/${returns.id}/restore`),
      'new worktrees': () =>
        owner.post('panes', { view: 'agent', cwd: project.repository, worktree: true, focus: false }),
    }).map(async ([name, call]) => {
      await dice.dawdle(name === 'restores' ? 2 * callMs : callMs);
      await call().catch((error: NodeJS.ErrnoException) => {
        if (!error.code) throw error;
        if (error.code !== 'ECONNREFUSED') ledger.did(`${name} cut short by a kill`);
      });
    });
    const made = Promise.all(calls);
    await Promise.race([dice.dawdle(3 * callMs), made]);
    await app.end('SIGKILL');
    await made;
    ledger.did('apps killed');

    await app.start();
    stage.rendererKills = [];
    await project.serves(lands);
    // A git that the app had started goes on without it, and holds its locks until it ends.
    await until(
      () => startedWith('HOME', app.home).filter(({ name }) => name === 'git'),
      (gits) => gits.length === 0,
    );
    const again = await land();
    ledger.holds(15, 'a landing that was cut short can be made again', again.landed, again);
    check();
    for (const [index, tree] of [goes, returns].entries()) {
      const { worktrees, discarded } = await stage.owner.get('worktrees');
      const listed = [...worktrees, ...discarded].filter(({ id }) => id === tree.id);
      ledger.same(15, 'a worktree is either there or discarded', listed.length, 1);
      if (discarded.some(({ id }) => id === tree.id)) await stage.owner.post(`worktrees/${tree.id}/restore`);
      ledger.holds(15, 'a worktree that is listed has its folder', existsSync(tree.path), tree);
      kept[index]!();
    }
    await stage.shows(stage.front, PROMPT);
    await stage.show(stage.front);
  });
