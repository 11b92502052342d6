// An instance, and a repository with a project file.
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { WorktreeSummary } from '@shared/api/worktrees';
import { type TandemOptions, TestTandem } from '../tandem';
import { until } from '../wait';
import { commit, IDENTITY, makeRepository, write } from './repository';

/** It answers with its port, on `PORT`. */
export const SERVER = `exec python3 -uc '
import os, socket
with socket.create_server(("127.0.0.1", int(os.environ["PORT"]))) as server:
    print("ready on", os.environ["PORT"])
    while True:
        server.accept()[0].close()
'`;

export function writeScript(folder: string, name: string, body: string): void {
  write(folder, name, `#!/bin/sh\n${body}\n`);
  chmodSync(join(folder, name), 0o755);
}

/** Nothing if it is not there. */
export const textOf = (...path: string[]) =>
  existsSync(join(...path)) ? readFileSync(join(...path), 'utf8') : undefined;

/** `~/shop` has `project` committed, and a `.env` for worktrees to copy. `codex` is a stand-in that notes its start. */
export async function startProject(project: object, options?: TandemOptions) {
  const tandem = new TestTandem(options);
  const repository = makeRepository(join(tandem.home, 'shop'));
  write(repository, '.env', 'DATABASE=mine\n');
  write(repository, '.worktreeinclude', '.env\n');
  commit(repository, 'tandem.json', JSON.stringify(project));
  writeScript(tandem.home, 'bin/codex', 'for last; do :; done; echo "$last" >> ~/started; exec sleep 600');
  write(tandem.home, '.bash_profile', `PS1='$ '\nPATH=~/bin:$PATH\nunset HISTFILE PROMPT_COMMAND\n`);
  write(tandem.home, '.gitconfig', IDENTITY);
  await tandem.start();

  const all = async () => (await tandem.owner.get('worktrees')).worktrees;
  const becomes = async (id: string, wanted: (worktree: WorktreeSummary) => unknown) =>
    (await until(
      async () => (await all()).find((worktree) => worktree.id === id),
      (found) => found && wanted(found),
    ))!;
  const approvals = async () => (await tandem.owner.get('approvals')).approvals;
  const asked = async () => (await until(approvals, (found) => found.length > 0))[0]!;
  return {
    tandem,
    repository,
    all,
    becomes,
    approvals,
    asked,
    settled: (id: string) => becomes(id, ({ setup }) => setup !== 'running' && setup !== 'waiting'),
    /** Answers the next approval, and gives it. */
    answer: async (allow = true) => {
      const approval = await asked();
      await tandem.owner.post(`approvals/${approval.id}`, { allow });
      return approval;
    },
    /** Opens a pane in a new worktree: one with no process, unless `fields` say otherwise. */
    open: async (fields: object = {}) => {
      const opened = await tandem.owner.post('panes', {
        view: 'agent',
        cwd: repository,
        worktree: true,
        ...fields,
      });
      const { id, path, port } = (await all()).find((worktree) => worktree.path === opened.worktree!.path)!;
      return { pane: opened.block_id, id, path, port };
    },
    paneOf: async (id: string) =>
      (await tandem.owner.get('panes')).panes.find(({ block_id }) => block_id === id)!,
  };
}
