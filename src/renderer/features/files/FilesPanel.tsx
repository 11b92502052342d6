// The pane's folder as a tree, and a preview of the file that is chosen in it.
import '../../transcript/markdown/markdown.css';
import './files.css';
import { Paperclip, SquarePen } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Excerpt, FolderEntry } from '@shared/api/panels';
import { CodeBlock } from '../../transcript/markdown/CodeBlock';
import { revealed } from '../../transcript/text/plain';
import { isConversation } from '../../workbench/current';
import type { PanelProps } from '../../workbench/outlets';
import { useAnswer } from '../../workbench/panels/use-answer';
import { useWorkbench } from '../../workbench/workbench';
import { FileTree } from './FileTree';

const WITHOUT_TEXT: Record<Excerpt['kind'], string> = {
  text: 'This file is empty.',
  binary: 'This is a binary file, so it has no preview.',
  huge: 'This file is too large to preview.',
  special: 'This is not a regular file, so it has no preview.',
};

interface Props extends PanelProps {
  onAttach: (path: string) => void;
}

function Preview({ pane, showing, onAttach, entry }: Props & { entry: FolderEntry }): ReactNode {
  const workbench = useWorkbench();
  const { name, path, kind } = entry;
  const { value, problem } = useAnswer('files.preview', { path }, showing);
  const language = name.slice(name.lastIndexOf('.') + 1).toLowerCase();
  return (
    <div className="file-preview">
      <div className="file-actions">
        <strong className="clip spacer">{revealed(name)}</strong>
        {kind === 'file' && (
          <button className="button small" onClick={() => workbench.act('editor.open', { path })}>
            <SquarePen />
            Open in editor
          </button>
        )}
        {kind === 'file' && isConversation(pane) && (
          <button className="button small" onClick={() => onAttach(path)}>
            <Paperclip />
            Attach
          </button>
        )}
      </div>
      {value?.cut && <p className="panel-note">This file is large, so only its start is shown.</p>}
      {value?.text ? (
        <CodeBlock text={value.text} language={language} closed />
      ) : (
        <p className="panel-note">{value ? WITHOUT_TEXT[value.kind] : problem}</p>
      )}
    </div>
  );
}

export function FilesPanel({ pane, showing, onAttach }: Props): ReactNode {
  const [chosen, setChosen] = useState<FolderEntry>();
  return (
    <div className="files">
      <FileTree root={pane.cwd} showing={showing} chosen={chosen} onChoose={setChosen} />
      {chosen && chosen.kind !== 'folder' && (
        <Preview key={chosen.path} pane={pane} showing={showing} onAttach={onAttach} entry={chosen} />
      )}
    </div>
  );
}
