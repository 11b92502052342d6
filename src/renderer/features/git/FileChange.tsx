// One changed file, which unfolds into its hunks. Each of those opens the editor at its line.
import { ChevronDown, ChevronRight, SquarePen } from 'lucide-react';
import { memo, type ReactNode, useMemo, useState } from 'react';
import type { ChangedFile, Excerpt } from '@shared/api/panels';
import { DiffCounts, DiffView } from '../../transcript/entries/DiffView';
import { revealed } from '../../transcript/text/plain';
import { useAnswer } from '../../workbench/panels/use-answer';
import { useWorkbench } from '../../workbench/workbench';
import { readHunks } from './hunks';

interface Props {
  top: string;
  base: string;
  file: ChangedFile;
  showing: boolean;
}

const WITHOUT_HUNKS: Record<Excerpt['kind'], string> = {
  text: 'No lines have changed.',
  binary: 'This is a binary file.',
  huge: 'This file is too large to compare.',
  special: 'This is not a regular file.',
};

function Hunks({ top, base, file, showing }: Props): ReactNode {
  const workbench = useWorkbench();
  const { name, former, path } = file;
  const input = { top, base, name, former, untracked: file.change === 'untracked' };
  const { value, problem } = useAnswer('git.diff', input, showing, file.stamp);
  const hunks = useMemo(() => readHunks(value?.text ?? ''), [value]);
  if (!value) return problem && <p className="panel-note">{problem}</p>;
  if (hunks.length === 0) return <p className="panel-note">{WITHOUT_HUNKS[value.kind]}</p>;
  return (
    <>
      {hunks.map(({ diff, line }, index) => (
        <div key={index} className="git-hunk">
          {file.is_file && (
            <button className="git-line" onClick={() => workbench.act('editor.open', { path, line })}>
              <SquarePen />
              <span className="clip">Open in editor at line {line}</span>
            </button>
          )}
          <DiffView name={name} diff={diff} fold={`${path} ${index}`} />
        </div>
      ))}
      {value.cut && <p className="panel-note">This diff is too long, so only its start is shown.</p>}
    </>
  );
}

/** `unfolded` is how it starts. */
export const FileChange = memo(function FileChange(props: Props & { unfolded: boolean }): ReactNode {
  const { name, former, change, lines } = props.file;
  const [open, setOpen] = useState(props.unfolded);
  const label = revealed(former === undefined ? name : `${former} → ${name}`);
  return (
    <li>
      <button className="git-file" aria-expanded={open} title={label} onClick={() => setOpen(!open)}>
        {open ? <ChevronDown /> : <ChevronRight />}
        <span className="clip git-name">
          <bdi>{label}</bdi>
        </span>{' '}
        <span className={change === 'conflicted' ? 'problem spacer' : 'muted spacer'}>
          {change !== 'modified' && change}
        </span>{' '}
        {lines && <DiffCounts diffs={[lines]} />}
      </button>
      {open && <Hunks {...props} />}
    </li>
  );
});
