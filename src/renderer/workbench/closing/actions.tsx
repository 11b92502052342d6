// Closing and quitting. Each asks first if that would end something or leave a worktree, and goes straight ahead if not.
import type { Outlook } from '@shared/api/worktrees';
import type { PaneId, ShellId } from '@shared/ids';
import { panesIn, panesOf } from '@shared/layout';
import type { PaneState, Tab, Workspace } from '@shared/state';
import { BESIDE_SERVER } from '../../client/platform';
import { shortPath } from '../current';
import type { Workbench } from '../workbench';
import { CloseQuestion, type Question } from './CloseQuestion';

/** With no `panes` it is about quitting, which leaves every worktree with its pane. */
async function askIfNeeded(
  workbench: Workbench,
  panes: PaneId[] | undefined,
  question: Question,
): Promise<void> {
  const { client, state } = workbench;
  const [{ processes }, { worktrees }] = await Promise.all([
    client.call('processes.list', { block_ids: panes }),
    panes?.some((id) => state.app.panes[id]?.worktree)
      ? client.call('worktrees.check', { block_ids: panes })
      : { worktrees: [] },
  ]);
  const key = `${question.title}${panes?.join()}`;
  const dialog = <CloseQuestion key={key} question={question} processes={processes} worktrees={worktrees} />;
  if (processes.length === 0 && worktrees.length === 0) await question.proceed([], []);
  else workbench.set({ dialog });
}

/** A process may have written to a worktree since the question, so each is checked again as it is removed. */
export async function removeWorktrees(
  workbench: Workbench,
  worktrees: Outlook[],
  keep: number[] = [],
): Promise<void> {
  const kept: string[] = [];
  for (const { id, path, ignored } of worktrees) {
    const { removed, reason } = await workbench.client.call('worktrees.remove', { id, ignored, keep });
    if (!removed)
      kept.push(`The worktree ${shortPath(workbench.state.app, path)} was kept after all. ${reason}`);
  }
  if (kept.length > 0) workbench.set({ warning: kept.join(' ') });
}

/** The panes vanish at once. Their processes may take two seconds more, which nobody should sit and watch. */
function inBackground(
  workbench: Workbench,
  close: (keep: number[]) => Promise<unknown>,
): Question['proceed'] {
  return (keep, worktrees) => {
    void workbench.attempt(close(keep).then(() => removeWorktrees(workbench, worktrees, keep)));
    return Promise.resolve();
  };
}

export function closePane(workbench: Workbench, { id, title }: PaneState): Promise<void> {
  const proceed = inBackground(workbench, async (keep) => {
    if (id in workbench.state.app.panes) await workbench.client.call('panes.close', { id, keep });
  });
  return askIfNeeded(workbench, [id], { title: `Close “${title}”?`, action: 'Close', proceed });
}

export function closeTab(workbench: Workbench, { id, layout }: Tab): Promise<void> {
  const proceed = inBackground(workbench, async (keep) => {
    const open = workbench.state.app.workspaces.some(({ tabs }) => tabs.some((tab) => tab.id === id));
    if (open) await workbench.client.call('tabs.close', { id, keep });
  });
  return askIfNeeded(workbench, panesOf(layout), { title: 'Close this tab?', action: 'Close', proceed });
}

export function closeWorkspace(workbench: Workbench, workspace: Workspace): Promise<void> {
  const { id, name } = workspace;
  const proceed = inBackground(workbench, (keep) => workbench.client.call('workspaces.close', { id, keep }));
  const title = `Close the workspace “${name}”?`;
  return askIfNeeded(workbench, panesIn(workspace), { title, action: 'Close', proceed });
}

/** For a panel that shows private shells, which end with it. */
export async function closePanel(
  workbench: Workbench,
  title: string,
  shells: ShellId[],
  close: () => void,
): Promise<void> {
  const { processes } = await workbench.client.call('processes.list', { private_shell_ids: shells });
  if (processes.length === 0) return close();
  const question = { title: `Hide the ${title} panel?`, action: 'Hide', proceed: async () => close() };
  workbench.set({ dialog: <CloseQuestion key={shells.join()} question={question} processes={processes} /> });
}

export function quit(workbench: Workbench): Promise<void> {
  const { client, state } = workbench;
  if (BESIDE_SERVER) return client.desktop('closeWindows');
  const inTurn = ({ status, interrupted, waiting }: PaneState): boolean =>
    (status === 'working' || status === 'needs_input') && !interrupted && !waiting;
  const whenIdle = {
    label: 'Quit when idle',
    run: (keep: number[]) => client.call('app.quit', { keep, when_idle: true }),
  };
  return askIfNeeded(workbench, undefined, {
    title: 'Quit Tandem?',
    action: 'Quit',
    note: 'Your panes and conversations are there when you next start Tandem.',
    gentler: [
      { label: 'Run in background', run: () => client.desktop('closeWindows') },
      ...(Object.values(state.app.panes).some(inTurn) ? [whenIdle] : []),
    ],
    proceed: (keep) => client.call('app.quit', { keep }),
  });
}
