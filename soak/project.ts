// A repository with a set-up, a teardown, two services and two checks, and the worktrees that acts make of it.
import { existsSync, readdirSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import type { WorktreeSummary } from '../src/shared/api/worktrees.ts';
import { commit, git, IDENTITY, makeRepository, write } from '../test/support/repository/repository.ts';
import { until } from '../test/support/wait.ts';
import type { Dice } from './dice.ts';
import type { Stage } from './stage.ts';
import { startedWith } from './system.ts';

/** It answers with its branch and its process, and leaves a child that detaches and would rather stay. */
const SERVER = `(trap '' HUP; exec setsid sleep 600) >/dev/null 2>&1 &
exec python3 -c '
import os, socket
with socket.create_server(("127.0.0.1", int(os.environ["PORT"]))) as server:
    while True:
        with server.accept()[0] as client:
            client.sendall(("%s %d" % (os.environ["TANDEM_BRANCH"], os.getpid())).encode())
'`;
const PROJECT = {
  setup: 'mkdir -p node_modules && echo cache > node_modules/cache',
  teardown: 'rm -r node_modules',
  services: { web: SERVER, api: SERVER },
  checks: { sound: 'setsid sleep 600 >/dev/null 2>&1 & test ! -e broken', tidy: 'true' },
};
export const SERVICES = Object.keys(PROJECT.services);
/** The person's own edit in the main checkout, which no landing may touch or take in. */
const UNCOMMITTED = ['src/app.js', 'The person is in the middle of this.\n'] as const;

export type Tree = Pick<WorktreeSummary, 'id' | 'path' | 'branch' | 'port'> & { pane: string };

/** What the service on a port says. Nothing if the port is closed. */
export function answerOn(port: number): Promise<string | undefined> {
  return new Promise((resolve) => {
    let said: string | undefined;
    connect(port, '127.0.0.1')
      .on('data', (bytes) => (said = `${said ?? ''}${String(bytes)}`))
      .on('error', () => resolve(undefined))
      .on('close', () => resolve(said));
  });
}

export class Project {
  readonly #stage: Stage;
  readonly repository: string;
  #trusted = false;

  constructor(stage: Stage) {
    this.#stage = stage;
    write(stage.app.home, '.gitconfig', IDENTITY);
    this.repository = makeRepository(join(stage.app.home, 'shop'));
    write(this.repository, '.env', 'DATABASE=mine\n');
    write(this.repository, '.worktreeinclude', '.env\n');
    commit(this.repository, 'tandem.json', JSON.stringify(PROJECT));
    write(this.repository, ...UNCOMMITTED);
  }

  git(...args: string[]): string {
    return git(this.repository, ...args);
  }

  async summary({ id }: Pick<Tree, 'id'>): Promise<WorktreeSummary | undefined> {
    return (await this.#stage.owner.get('worktrees')).worktrees.find((one) => one.id === id);
  }

  /** Opens a pane in a new worktree, and waits for its services. Only the first may need an approval. */
  async open(dice: Dice): Promise<Tree> {
    const { owner, ledger } = this.#stage;
    const branch = `soak-${dice.word()}`;
    const request = { view: dice.pick(['term', 'agent']), cwd: this.repository, branch, focus: false };
    const { block_id: pane } = await owner.post('panes', request);
    if (!this.#trusted) {
      const asked = await until(
        async () => (await owner.get('approvals')).approvals.find(({ kind }) => kind === 'project'),
        Boolean,
      );
      await owner.post(`approvals/${asked!.id}`, { allow: true });
      this.#trusted = true;
    }
    const { id, path, port } = (await owner.get('worktrees')).worktrees.find((one) => one.branch === branch)!;
    const tree = { id, path, port, branch, pane };
    ledger.did('worktrees made');
    await this.serves(tree);
    return tree;
  }

  /** Waits until each service runs once, on its own port, and gives their process ids. */
  async serves(tree: Tree): Promise<number[]> {
    let pids: number[] = [];
    await this.#stage.ledger.becomes(7, 'each service runs once, on its own port', async () => {
      const answers = await Promise.all(SERVICES.map((_, index) => answerOn(tree.port + index)));
      const { services = [] } = (await this.summary(tree)) ?? {};
      const running = startedWith('TANDEM_BRANCH', tree.branch).filter(({ name }) => name === 'python3');
      pids = answers.map((answer) => Number(answer?.split(' ')[1]));
      return [
        [
          answers.map((answer) => answer?.split(' ')[0]),
          services.map(({ state, listening }) => [state, listening]),
          new Set(running.map(({ pid }) => pid)),
        ],
        [
          SERVICES.map(() => tree.branch),
          SERVICES.map((_, index) => ['running', [tree.port + index]]),
          new Set(pids),
        ],
      ];
    });
    return pids;
  }

  /** Its ports may be another worktree's by now. */
  rests({ branch, port }: Pick<Tree, 'branch' | 'port'>): Promise<void> {
    return this.#stage.ledger.becomes(7, 'a worktree with no pane has no process and no port', async () => {
      const answers = await Promise.all(SERVICES.map((_, index) => answerOn(port + index)));
      return [
        [...startedWith('TANDEM_BRANCH', branch), ...answers.filter((one) => one?.includes(branch))],
        [],
      ];
    });
  }

  /** Discards whatever worktrees there are, deletes them for good, and checks that the repository is as the person left it. */
  async clear(): Promise<void> {
    const { owner, ledger } = this.#stage;
    for (const tree of (await owner.get('worktrees')).worktrees) {
      await this.#stage.discard(tree.id);
      await this.rests(tree);
    }
    for (const { id } of (await owner.get('worktrees')).discarded) await owner.delete(`worktrees/${id}`);
    const inside = (path: string) => (existsSync(path) ? readdirSync(path) : []);
    ledger.same(
      15,
      'worktrees that have gone leave nothing behind',
      {
        ...(await owner.get('worktrees')),
        refs: this.git('for-each-ref', '--format=%(refname)'),
        folders: [
          `${this.repository}.worktrees`,
          join(this.repository, '.git/worktrees'),
          join(this.repository, '.git/tandem-discarded'),
          join(this.#stage.app.dataFolder, 'worktrees'),
        ].flatMap(inside),
      },
      { worktrees: [], discarded: [], refs: 'refs/heads/main', folders: [] },
    );
    ledger.same(
      15,
      "the main checkout has the person's edit, and nothing else is unfinished there",
      [
        this.git('status', '--porcelain'),
        this.#stage.read(`shop/${UNCOMMITTED[0]}`),
        inside(join(this.repository, '.git')).filter((name) => /^(MERGE_|SQUASH_)|\.lock$/.test(name)),
      ],
      [`M ${UNCOMMITTED[0]}`, UNCOMMITTED[1], []],
    );
  }
}
