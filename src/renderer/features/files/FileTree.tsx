// A folder's entries, each subfolder read only once it is unfolded. The tree itself keeps the keyboard, so a row
// whose file is deleted takes nothing with it.
import { xor } from 'es-toolkit';
import { ChevronDown, ChevronRight, File } from 'lucide-react';
import { Fragment, type KeyboardEvent, type ReactNode, useEffect, useId, useState } from 'react';
import type { FolderEntry } from '@shared/api/panels';
import { revealed } from '../../transcript/text/plain';
import { useAnswer } from '../../workbench/panels/use-answer';
import { useWorkbench } from '../../workbench/workbench';

interface Props {
  root: string;
  showing: boolean;
  chosen: FolderEntry | undefined;
  onChoose: (entry: FolderEntry) => void;
}

/** What every level of the tree shares. */
interface Tree {
  showing: boolean;
  chosen: string | undefined;
  /** The element id of the chosen row. */
  chosenId: string;
  unfolded: readonly string[];
  press(entry: FolderEntry): void;
}

const INDENT_PX = 14;

function Rows({ tree, folder, level }: { tree: Tree; folder: string; level: number }): ReactNode {
  const { value, problem } = useAnswer('files.list', { path: folder }, tree.showing);
  const style = { marginLeft: (level - 1) * INDENT_PX };
  const empty = value?.entries.length === 0 && 'This folder is empty.';
  const note = problem ?? (value?.cut ? 'This folder has more entries than are shown.' : empty);
  return (
    <>
      {value?.entries.map((entry) => {
        const { name, path, kind } = entry;
        const open = kind === 'folder' ? tree.unfolded.includes(path) : undefined;
        const Icon = open === undefined ? File : open ? ChevronDown : ChevronRight;
        return (
          <Fragment key={name}>
            {/* oxlint-disable-next-line jsx-a11y/click-events-have-key-events, jsx-a11y/interactive-supports-focus -- the tree has the keyboard */}
            <div
              role="treeitem"
              id={path === tree.chosen ? tree.chosenId : undefined}
              aria-level={level}
              aria-expanded={open}
              aria-selected={path === tree.chosen}
              data-path={path}
              data-name={name}
              data-kind={kind}
              onClick={() => tree.press(entry)}
            >
              <Icon className="muted" style={style} />
              <span className="clip">{revealed(name)}</span>
            </div>
            {open && <Rows tree={tree} folder={path} level={level + 1} />}
          </Fragment>
        );
      })}
      {note && (
        <div role="treeitem" aria-level={level} aria-selected={false} aria-disabled className="muted">
          <span style={style}>{note}</span>
        </div>
      )}
    </>
  );
}

/** The row that a key leads to, if any. A letter goes to the next name that starts with it. */
function rowFor(key: string, rows: HTMLElement[], at: number): HTMLElement | undefined {
  const level = Number(rows[at]?.ariaLevel);
  if (key === 'ArrowDown') return rows[at + 1];
  if (key === 'ArrowUp') return rows[Math.max(0, at - 1)];
  if (key === 'ArrowLeft') return rows.slice(0, at).findLast((row) => Number(row.ariaLevel) < level);
  if (key === 'ArrowRight') return Number(rows[at + 1]?.ariaLevel) > level ? rows[at + 1] : undefined;
  if (key === 'Home' || key === 'End') return rows.at(key === 'Home' ? 0 : -1);
  if (!/^\S$/u.test(key)) return undefined;
  const onward = [...rows.slice(at + 1), ...rows];
  return onward.find((row) => row.dataset.name?.toLowerCase().startsWith(key.toLowerCase()));
}

export function FileTree({ root, showing, chosen, onChoose }: Props): ReactNode {
  const workbench = useWorkbench();
  const [unfolded, setUnfolded] = useState<string[]>([]);
  const chosenId = `${useId()}${encodeURIComponent(chosen?.path ?? '')}`;
  useEffect(() => {
    document.getElementById(chosenId)?.scrollIntoView({ block: 'nearest' });
  }, [chosenId]);

  const press = (entry: FolderEntry): void => {
    onChoose(entry);
    if (entry.kind === 'folder') setUnfolded(xor(unfolded, [entry.path]));
  };
  const onKeyDown = (event: KeyboardEvent<HTMLElement>): void => {
    const { key } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (/^(Arrow\w+|Home|End| )$/.test(key)) event.preventDefault();
    const rows = [...event.currentTarget.querySelectorAll<HTMLElement>('[data-path]')];
    const toggles = ['Enter', ' ', chosen && unfolded.includes(chosen.path) ? 'ArrowLeft' : 'ArrowRight'];
    if (chosen?.kind === 'folder' && toggles.includes(key)) return press(chosen);
    if (chosen?.kind === 'file' && key === 'Enter')
      return workbench.act('editor.open', { path: chosen.path });
    const at = rows.findIndex(({ id }) => id === chosenId);
    const { name, path, kind } = rowFor(key, rows, at)?.dataset ?? {};
    if (name && path) onChoose({ name, path, kind: kind as FolderEntry['kind'] });
  };
  return (
    <div
      className="file-tree"
      role="tree"
      aria-label="Files"
      tabIndex={0}
      aria-activedescendant={chosen && chosenId}
      onKeyDown={onKeyDown}
    >
      <Rows tree={{ showing, chosen: chosen?.path, chosenId, unfolded, press }} folder={root} level={1} />
    </div>
  );
}
