// A project's files, shown for the person to edit before anything is written.
import './project.css';
import { type ReactNode, useState } from 'react';
import type { Output } from '@shared/api';
import { shortPath } from '../../workbench/current';
import { FormDialog } from '../../workbench/dialogs/FormDialog';
import { useWorkbench } from '../../workbench/workbench';

interface Props {
  title: string;
  about: string;
  draft: Output<'projects.draft'>;
}

export function ProjectDialog({ title, about, draft }: Props): ReactNode {
  const { client, state } = useWorkbench();
  const [files, setFiles] = useState(draft.files);
  const { folder } = draft;
  return (
    <FormDialog
      title={title}
      className="project-dialog"
      action="Write"
      hint={`In ${shortPath(state.app, folder)}`}
      onSubmit={() => client.call('projects.write', { folder, files })}
    >
      <p className="muted">{about}</p>
      {files.map((file, index) => (
        <label key={file.name} className="labelled">
          <span>
            {file.name} {file.expect === null && <small className="muted">new</small>}
          </span>
          <textarea
            className="field"
            spellCheck={false}
            value={file.text}
            onChange={(event) => setFiles(files.with(index, { ...file, text: event.target.value }))}
          />
        </label>
      ))}
    </FormDialog>
  );
}
