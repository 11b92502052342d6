import { type ReactNode, useState } from 'react';
import { TITLE_CHARS } from '@shared/limits';
import type { Workspace } from '@shared/state';
import { shortPath } from '../current';
import { BrowseButton } from '../dialogs/BrowseButton';
import { FormDialog } from '../dialogs/FormDialog';
import { estimateSize } from '../terminal/estimate';
import { useWorkbench } from '../workbench';

/** Edits `workspace`, or with none, makes a new one with a first pane. */
export function WorkspaceDialog({
  workspace,
  suggested,
}: {
  workspace?: Workspace;
  suggested?: string | undefined;
}): ReactNode {
  const workbench = useWorkbench();
  const { client, state } = workbench;
  const [folder, setFolder] = useState(
    shortPath(state.app, workspace?.folder ?? suggested ?? state.app.home),
  );
  const [name, setName] = useState(workspace?.name ?? '');
  const [teamwork, setTeamwork] = useState(workspace?.teamwork ?? false);

  const save = async (): Promise<unknown> => {
    const fields = { folder: folder.trim(), name: name.trim() || undefined };
    if (workspace) return client.call('workspaces.update', { id: workspace.id, ...fields, teamwork });
    const { workspace_id } = await client.call('workspaces.create', fields);
    const size = estimateSize(workbench);
    return workbench.ask('panes.create', { view: 'term', workspace_id, focus: true, ...size });
  };
  return (
    <FormDialog
      title={workspace ? 'Edit workspace' : 'New workspace'}
      action={workspace ? 'Save' : 'Create'}
      onSubmit={save}
    >
      <div className="field-row">
        <label className="labelled">
          <span>Folder</span>
          <input
            className="field"
            data-autofocus
            required
            value={folder}
            onFocus={(event) => event.target.select()}
            onChange={(event) => setFolder(event.target.value)}
          />
        </label>
        <BrowseButton onChoose={setFolder} />
      </div>
      <label className="labelled">
        <span>Name</span>
        <input
          className="field"
          maxLength={TITLE_CHARS}
          placeholder={workspace?.name ?? "The folder's name"}
          value={name}
          onChange={(event) => setName(event.target.value)}
        />
      </label>
      {workspace && (
        <label className="field-row">
          <span>Its agents may read its panes, and open their own, without asking</span>
          <input type="checkbox" checked={teamwork} onChange={(event) => setTeamwork(event.target.checked)} />
        </label>
      )}
    </FormDialog>
  );
}
