// Opens a folder as a workspace, with the layout that its project file gives it.
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Output } from '@shared/api';
import { RequestError } from '@shared/errors';
import type { WorkspaceId } from '@shared/ids';
import { panesOf } from '@shared/layout';
import { TITLE_CHARS } from '@shared/limits';
import { type LayoutNode, PROJECT_FILE } from '@shared/project';
import { DEFAULT_PANE_SIZE } from '@shared/size';
import type { Workspace } from '@shared/state';
import { isWithin } from '@system/paths';
import { runningCommand } from '@system/programs';
import type { Git } from '../repository/git/git';
import { commandsOf } from '../repository/project/commands';
import { proposeInclude, proposeProject } from '../repository/project/propose';
import { findFile, readProject } from '../repository/project/read';
import { realPath } from '../repository/worktrees/folders';
import type { WorktreeRecords } from '../repository/worktrees/records';
import type { Common } from '../storage/common';
import type { ShellSetup } from '../terminal/setup/shell-setup';
import type { PaneLifecycle, PaneRequest } from '../workspace/panes/lifecycle';
import type { Pane } from '../workspace/panes/pane';
import type { Workspaces } from '../workspace/panes/workspaces';
import { layoutFrom } from './layout';
import type { Runner } from './runner';
import type { Trust } from './trust';
import { release, type WaitingServices } from './waiting';

export interface ProjectsOptions extends WaitingServices, Common<'system' | 'notices' | 'changed'> {
  git: Git;
  shellSetup: ShellSetup;
  workspaces: Workspaces;
  lifecycle: PaneLifecycle;
  worktreeRecords: WorktreeRecords;
  runner: Runner;
  trust: Trust;
}

export class Projects {
  /** The workspaces that are being offered a project file. */
  readonly offers = new Set<WorkspaceId>();
  /** The panes whose commands are being asked about, or have been. */
  readonly #asked = new WeakSet<Pane>();
  readonly #quitting = new AbortController();

  constructor(private readonly options: ProjectsOptions) {
    // The question did not outlast a restart or a Reopen. The pane offers its command, as any other does then.
    options.panes.opened.on((pane) =>
      queueMicrotask(() => {
        if (
          !pane.record.waiting ||
          !pane.record.ofProject ||
          this.#asked.has(pane) ||
          !options.panes.isOpen(pane)
        )
          return;
        options.panes.update(pane, { waiting: false });
        options.terminals.startAfresh(pane);
      }),
    );
  }

  async open(given: string): Promise<Output<'projects.open'>> {
    const { git, shellSetup, workspaces, notices, changed } = this.options;
    const folder = realPath(given);
    const project = readProject(folder);
    const lacking = !findFile(folder, PROJECT_FILE) && existsSync(join(folder, '.git'));
    const offer =
      lacking &&
      (proposeProject(folder).filled ||
        (await proposeInclude(git, folder).catch(() => undefined))?.filled === true);
    const env = project.layout.length > 0 ? await shellSetup.commandEnvironment() : {};
    // Nothing after this waits, so two calls cannot make two workspaces.
    const known = [workspaces.active, ...workspaces.all].find(
      (workspace) => realPath(workspace.folder) === folder,
    );
    const workspace = known ?? workspaces.create(given);
    const problems = project.problem ? [project.problem] : [];
    if (workspace.tabs.length === 0)
      this.#lay(workspace, project.layout.length > 0 ? project.layout : [{}], env, problems);
    workspaces.activate(workspace);
    if (offer) this.offers.add(workspace.id);
    else this.offers.delete(workspace.id);
    if (problems.length > 0)
      notices.post(`project ${folder}`, 'warning', `In ${workspace.name}: ${problems.join(' ')}`);
    else notices.withdraw(`project ${folder}`);
    changed.emit();
    return { workspace_id: workspace.id, created: !known, problems, offer };
  }

  decline(workspace: WorkspaceId): void {
    if (this.offers.delete(workspace)) this.options.changed.emit();
  }

  quit(): void {
    this.#quitting.abort();
  }

  #lay(
    workspace: Workspace,
    tabs: readonly LayoutNode[],
    env: Record<string, string>,
    problems: string[],
  ): void {
    const { workspaces, panes } = this.options;
    for (const tab of tabs) {
      let last: Pane | undefined;
      const layout = layoutFrom(tab, (node) => {
        const place = last ? ({ beside: last.id, edge: 'right' } as const) : { workspace: workspace.id };
        last = this.#openPane(workspace.folder, node, { env, place }, problems);
        return last.id;
      });
      if (last) workspaces.arrange(last.id, layout, tab.tab || null);
    }
    const waiting = workspace.tabs
      .flatMap(({ layout }) => panesOf(layout).map((id) => panes.get(id)))
      .filter(({ record }) => record.waiting);
    if (waiting.length > 0) void this.#runCommands(realPath(workspace.folder), waiting);
  }

  /** A pane that cannot be as the file says is a plain shell, so that the rest keep their places. */
  #openPane(
    folder: string,
    node: LayoutNode,
    { env, place }: { env: Record<string, string> } & Pick<PaneRequest, 'place'>,
    problems: string[],
  ): Pane {
    const { system, lifecycle, runner } = this.options;
    const { title, run, agent, conversation } = node;
    const cwd = resolve(folder, node.cwd?.replaceAll('\\', '/') ?? '');
    const plain: PaneRequest = { view: 'term', cwd: folder, title, size: DEFAULT_PANE_SIZE, place };
    try {
      if (!isWithin(realPath(folder), realPath(cwd)) || !system.canEnter(cwd))
        throw new RequestError(
          400,
          `"${node.cwd}" is not a folder of this project, so its pane is a plain shell.`,
        );
      if (agent)
        return lifecycle.open({ ...plain, cwd, view: conversation ? 'agent' : 'term', provider: agent });
      if (!run) return lifecycle.open({ ...plain, cwd });
      const { file, args } = runningCommand(runner.shellFor(env), run);
      const command = [file, ...args];
      const pane = lifecycle.open({
        ...plain,
        cwd,
        title: title || run.slice(0, TITLE_CHARS),
        command,
        waiting: true,
        ofProject: true,
      });
      this.#asked.add(pane);
      return pane;
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      problems.push(error.message);
      return lifecycle.open(plain);
    }
  }

  /** Denied, each pane is a plain shell. So is one whose command has left the file while the person was asked. */
  async #runCommands(folder: string, waiting: readonly Pane[]): Promise<void> {
    const { trust, panes, worktreeRecords } = this.options;
    const repository = worktreeRecords.around(folder)?.repository ?? folder;
    const { signal } = this.#quitting;
    const allowed = await trust.obtain({
      repository,
      commands: () => commandsOf(readProject(folder), folder, repository),
      needs: ({ kind }) => kind === 'layout',
      pane: () => waiting.find((pane) => panes.isOpen(pane)),
      signal,
    });
    if (signal.aborted) return;
    for (const pane of waiting) {
      const { command, title } = pane.record;
      const run = command?.at(-1) ?? '';
      if (typeof allowed === 'string' || !allowed.some(({ text }) => text === run))
        panes.update(pane, {
          command: null,
          ofProject: false,
          title: run.startsWith(title ?? '') ? null : title,
        });
      release(this.options, pane);
    }
  }
}
