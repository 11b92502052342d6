// Closing and quitting. Each asks first if that would end something, and goes straight ahead if not.
import type { PaneId } from '@shared/ids';
import { panesOf } from '@shared/layout';
import type { Tab, Workspace } from '@shared/state';
import type { Workbench } from '../workbench';
import { CloseQuestion, type Question } from './CloseQuestion';

async function askIfRunning(
  workbench: Workbench,
  panes: PaneId[] | undefined,
  question: Question,
): Promise<void> {
  const { processes } = await workbench.client.call('processes.list', { block_ids: panes });
  if (processes.length === 0) await question.proceed([]);
  else
    workbench.set({
      dialog: <CloseQuestion key={question.title} question={question} processes={processes} />,
    });
}

/** The panes vanish at once. Their processes may take two seconds more, which nobody should sit and watch. */
function inBackground(start: (keep: number[]) => void): Question['proceed'] {
  return (keep) => Promise.resolve(start(keep));
}

export function closePanes(workbench: Workbench, panes: PaneId[], what: string): Promise<void> {
  const proceed = inBackground((keep) => {
    for (const id of panes) if (id in workbench.state.app.panes) workbench.act('panes.close', { id, keep });
  });
  return askIfRunning(workbench, panes, { title: `Close ${what}?`, action: 'Close', proceed });
}

export function closeTab(workbench: Workbench, tab: Tab): Promise<void> {
  return closePanes(workbench, panesOf(tab.layout), 'this tab');
}

export function closeWorkspace(workbench: Workbench, { id, name, tabs }: Workspace): Promise<void> {
  const proceed = inBackground((keep) => workbench.act('workspaces.close', { id, keep }));
  const panes = tabs.flatMap((tab) => panesOf(tab.layout));
  return askIfRunning(workbench, panes, {
    title: `Close the workspace “${name}”?`,
    action: 'Close',
    proceed,
  });
}

export function quit(workbench: Workbench): Promise<void> {
  return askIfRunning(workbench, undefined, {
    title: 'Quit Tandem?',
    action: 'Quit',
    note: 'Your panes and their output come back at the next start. To leave everything running, close the window instead.',
    proceed: (keep) => workbench.client.call('app.quit', { keep }),
  });
}
