// One pane's row. An agent's has its task, its question or last words, and its facts. A shell's is one line.
import { Archive, GitBranch, X } from 'lucide-react';
import { type KeyboardEvent, memo, type MouseEvent, type ReactNode, useEffect, useRef } from 'react';
import { LOCAL } from '@shared/connection';
import type { PaneId } from '@shared/ids';
import { namesOf, saidBy } from '@shared/pane-words';
import type { PaneState } from '@shared/state';
import { Age } from '../../ui/Age';
import { Dot } from '../../ui/Dot';
import { revealRef } from '../../ui/refs';
import { shownStatus } from '../../ui/Status';
import { CommandButton } from '../commands/CommandButton';
import { isUnread, paneFolder } from '../current';
import { openContextMenu } from '../dialogs/ContextMenu';
import { goToPane } from '../keyboard';
import { dragPane } from '../layout/drag';
import { paneMenu } from '../layout/pane-menu';
import { Outlet } from '../Outlet';
import { kindOf, PaneIcon } from '../PaneIcon';
import { useUi, useWorkbench } from '../workbench';
import { rowTarget, stepOf } from './reorder';

interface Props {
  id: PaneId;
  /** The worktree whose first row this is. */
  leads: string | undefined;
  /** It has the keyboard, or is on screen beside the pane that has. */
  place: 'current' | 'beside' | undefined;
}

const STEPS: Readonly<Record<string, 1 | -1>> = { ArrowUp: -1, ArrowDown: 1 };

/** A shell is called by its command line, unless it has a name or its program has given it one. */
function labelOf(pane: PaneState): string {
  const { title, named, running, offer } = pane;
  if (!named && running === null && offer !== null && kindOf(pane) !== 'agent') return offer;
  return !named && running?.includes(title) ? running : namesOf(pane).task;
}

/** What a shell runs or where it is, as far as its label and its worktree's row do not say. */
function Whereabouts({ pane, leads }: { pane: PaneState; leads: boolean }): ReactNode {
  const folder = useUi(({ app }) => paneFolder(app, pane));
  const { running, offer, connection, worktree, branch, cwd } = pane;
  const name = folder.split(/[\\/]/).findLast(Boolean) ?? folder;
  const place = worktree?.path === cwd ? leads && branch : name;
  const doing =
    running === null ? (offer === null ? place : 'stopped') : running !== labelOf(pane) && running;
  return (
    <span className="row-where">
      {[connection !== LOCAL && connection, doing].filter(Boolean).join(' · ')}
    </span>
  );
}

export const PaneRow = memo(function PaneRow({ id, leads, place }: Props): ReactNode {
  const workbench = useWorkbench();
  const pane = useUi(({ app }) => app.panes[id]);
  const worktree = useUi(({ app }) => app.worktrees.find((each) => each.id === leads));
  const unread = useUi(({ app }) => pane !== undefined && isUnread(app, pane));
  const said = pane && saidBy(pane);
  const row = useRef<HTMLLIElement>(null);
  const [current, tall] = [place === 'current', Boolean(said)];
  // A row that has grown may have left the view.
  useEffect(() => revealRef(current ? row.current : null), [current, tall]);
  if (!pane) return null;
  const kind = kindOf(pane);
  const { by } = namesOf(pane);
  const fresh = unread ? 'unread' : kind !== 'agent' && pane.newOutput && 'new output';

  const openMenu = (event: MouseEvent): void => {
    const moves = ([-1, 1] as const).flatMap((step) => {
      const run = stepOf(workbench, id, step);
      return run
        ? { label: step < 0 ? 'Move Up' : 'Move Down', shortcut: step < 0 ? 'Alt+↑' : 'Alt+↓', run }
        : [];
    });
    openContextMenu(workbench, event, paneMenu(workbench, pane, moves));
  };
  const moveByKey = (event: KeyboardEvent): void => {
    const step = STEPS[event.key];
    if (step && event.altKey) stepOf(workbench, id, step)?.();
  };
  const facts = <Outlet name="sidebarFacts" pane={pane} worktree={worktree} />;
  return (
    <li
      ref={row}
      className="row"
      data-row={id}
      data-kind={kind}
      data-place={place}
      data-status={pane.interrupted ? 'interrupted' : shownStatus(pane)}
      data-unread={unread || undefined}
    >
      <button
        className="row-main"
        aria-current={current}
        title={[pane.title, said, pane.cwd].filter(Boolean).join('\n')}
        onPointerDown={(event) =>
          dragPane(workbench, id, event, (under, { clientY }) => rowTarget(workbench, id, under, clientY))
        }
        onClick={() => void goToPane(workbench, id)}
        onContextMenu={openMenu}
        onKeyDown={moveByKey}
      >
        <PaneIcon pane={pane} worktree={worktree} />
        <span className="row-title">
          <span className="row-label" data-named={pane.named || undefined}>
            {labelOf(pane)}
          </span>
          {kind !== 'agent' && <Whereabouts pane={pane} leads={worktree !== undefined} />}
        </span>
        <span className="row-end">
          {fresh && <Dot label={fresh} />}
          {kind === 'agent' && pane.statusSinceMs > 0 && <Age ms={pane.statusSinceMs} />}
        </span>
        {said && <span className="row-said two-lines">{said}</span>}
      </button>
      {pane.interrupted && (
        <CommandButton command="agent.continue" pane={pane} className="button small row-continue">
          Continue
        </CommandButton>
      )}
      <div className="row-facts">
        {by && <span className="clip">{by}</span>}
        {kind === 'agent' && pane.connection !== LOCAL && <span className="clip">{pane.connection}</span>}
        {worktree && kind === 'agent' && (
          <GitBranch aria-label={`In the worktree ${worktree.branch}`} className="row-worktree" />
        )}
        {facts}
      </div>
      <span className="row-tools">
        {(pane.finished ?? pane.interrupted) && (
          <CommandButton command="pane.dismiss" pane={pane} icon={Archive} />
        )}
        <CommandButton command="pane.close" pane={pane} icon={X} />
      </span>
    </li>
  );
});
