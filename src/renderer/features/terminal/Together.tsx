// Choosing the panes that are typed into together, and marking each of them.
import './together.css';
import { Keyboard } from 'lucide-react';
import type { ReactNode } from 'react';
import { panesOf } from '@shared/layout';
import type { PaneState } from '@shared/state';
import { currentTab } from '../../workbench/current';
import { agentOf, typedTogether } from '../../workbench/terminal/together';
import { useUi, useWorkbench, type Workbench } from '../../workbench/workbench';

/** An agent's pane is left out, since a line that is meant for shells would be a message to it. */
export function toggleTab(workbench: Workbench): void {
  const { app, together } = workbench.state;
  const tab = currentTab(app);
  const panes = (tab ? panesOf(tab.layout) : []).flatMap((id) => app.panes[id] ?? []);
  const elsewhere = together.filter(({ pane }) => !panes.some(({ id }) => id === pane));
  if (elsewhere.length < together.length) return workbench.set({ together: elsewhere });
  const shells = panes.filter((pane) => pane.shell && agentOf(pane) === null);
  if (shells.length < 2)
    return workbench.set({ error: 'This tab needs two terminals with no agent in them. Split one first.' });
  workbench.set({ together: [...elsewhere, ...shells.map(({ id }) => ({ pane: id, agent: null }))] });
}

export function togglePane(workbench: Workbench, pane: PaneState): void {
  if (!pane.shell) return workbench.set({ error: 'Only terminals can be typed into together.' });
  const others = workbench.state.together.filter((each) => each.pane !== pane.id);
  const leaving = typedTogether(workbench.state).some(({ id }) => id === pane.id);
  workbench.set({ together: leaving ? others : [...others, { pane: pane.id, agent: agentOf(pane) }] });
}

export function TogetherMark({ pane }: { pane: PaneState }): ReactNode {
  const workbench = useWorkbench();
  const count = useUi((state) => {
    const all = typedTogether(state);
    return all.some(({ id }) => id === pane.id) ? all.length : 0;
  });
  if (count === 0) return null;
  return (
    <button
      className="together"
      title="Stop typing into several panes"
      onMouseDown={(event) => event.preventDefault()}
      onClick={() => workbench.run('tab.typeTogether')}
    >
      <Keyboard />
      <span className="clip">{count === 1 ? 'Add another pane' : `Typing into ${count} panes`}</span>
    </button>
  );
}
