import { type ReactNode, useState } from 'react';
import { TITLE_CHARS } from '@shared/limits';
import type { PaneState, Tab } from '@shared/state';
import { FormDialog } from '../dialogs/FormDialog';
import type { Workbench } from '../workbench';

interface Props {
  what: 'pane' | 'tab';
  current: string;
  rename: (title: string) => Promise<unknown>;
}

function RenameDialog({ what, current, rename }: Props): ReactNode {
  const [title, setTitle] = useState(current);
  return (
    <FormDialog title={`Rename ${what}`} action="Rename" onSubmit={() => rename(title)}>
      <label className="labelled">
        <span>Name</span>
        <input
          className="field"
          data-autofocus
          maxLength={TITLE_CHARS}
          value={title}
          onFocus={(event) => event.target.select()}
          onChange={(event) => setTitle(event.target.value)}
        />
      </label>
      <p className="muted">Leave it empty to show what is running.</p>
    </FormDialog>
  );
}

export function renamePane(workbench: Workbench, { id, title }: PaneState): void {
  const rename = (next: string): Promise<unknown> =>
    workbench.client.call('panes.update', { id, title: next });
  workbench.set({ dialog: <RenameDialog what="pane" current={title} rename={rename} /> });
}

export function renameTab(workbench: Workbench, { id, title }: Tab): void {
  const rename = (next: string): Promise<unknown> =>
    workbench.client.call('tabs.update', { id, title: next });
  workbench.set({ dialog: <RenameDialog what="tab" current={title ?? ''} rename={rename} /> });
}
