// The fold-out under a pane, which shows its shared shell.
import './drawer.css';
import { History, X } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react';
import { ConnectionStrip, isUnconnected } from '../../terminal/ConnectionStrip';
import { useAttempt } from '../../ui/Alert';
import { IconButton } from '../../ui/IconButton';
import { Splitter } from '../../ui/Splitter';
import { setDrawerFocused } from '../../workbench/keyboard';
import { Outlet } from '../../workbench/Outlet';
import type { PaneViewProps } from '../../workbench/outlets';
import { claimSharedShell } from '../../workbench/terminal/shared-shell';
import { TerminalSurface } from '../../workbench/terminal/TerminalSurface';
import { useWorkbench } from '../../workbench/workbench';
import { DrawerBar } from './DrawerBar';

/** How long the bar goes on saying that keys were dropped. It outlasts the pause that ends a burst. */
const DROPPED_NOTICE_MS = 1200;

export function Drawer({ pane, showing, focused }: PaneViewProps): ReactNode {
  const workbench = useWorkbench();
  const { drawerOpen: open, sharedShell: shell, sharing } = pane;
  const [failure, attempt] = useAttempt();
  const [dropped, setDropped] = useState(0);

  const claim = (): void => attempt(claimSharedShell(workbench, pane));
  // Opening the drawer claims the shared shell. One that exits under an open drawer stays, so that its last output can be read.
  const claimOnOpening = useEffectEvent(claim);
  useEffect(() => {
    if (open) claimOnOpening();
  }, [open]);
  // A browser's page outlasts a restart of Tandem, which ends the shell.
  const hadShell = useRef(false);
  useEffect(() => {
    if (open && !shell && hadShell.current) claimOnOpening();
    hadShell.current = shell !== null;
  }, [open, shell]);

  useEffect(() => {
    if (dropped === 0) return undefined;
    const timer = setTimeout(() => setDropped(0), DROPPED_NOTICE_MS);
    return () => clearTimeout(timer);
  }, [dropped]);

  const answer = (accept: boolean): void =>
    workbench.act('panes.offer', { id: pane.id, accept, drawer: true });
  const ended =
    shell?.exitCode === null
      ? undefined
      : (failure ?? (shell && `The shell exited with code ${shell.exitCode}.`));
  const unconnected = shell && isUnconnected(shell) && (shell.connecting || !failure);
  // Under a terminal, a bar that came and went would resize it, so that pane's header has the folded drawer.
  if (!open && (pane.view === 'term' || (pane.provider && !shell && !pane.drawerOffer))) return null;
  return (
    <div
      className="drawer"
      data-open={open || undefined}
      style={open ? { height: `${pane.drawerRatio * 100}%` } : undefined}
      onFocus={() => setDrawerFocused(workbench, pane, true)}
    >
      {open && (
        <Splitter
          label="Resize the drawer"
          axis="column"
          ratio={1 - pane.drawerRatio}
          within=".pane"
          onMove={(ratio) => workbench.act('panes.update', { id: pane.id, drawer_ratio: 1 - ratio })}
        />
      )}
      <DrawerBar pane={pane} dropped={dropped} />
      {open && shell && (
        <TerminalSurface
          key={`${shell.id} ${shell.generation}`}
          shell={shell}
          label={`Shared shell of ${pane.title}`}
          showing={showing}
          focused={focused}
          onRefused={(reason) => reason === 'agent_lease' && setDropped((count) => count + 1)}
        />
      )}
      {open && <Outlet name="drawerQuestions" pane={pane} />}
      {pane.drawerOffer !== null && (
        <div className="pane-strip">
          <History className="muted" />
          <p className="pane-offer" title={pane.drawerOffer}>
            Was running <code>{pane.drawerOffer}</code>
          </p>
          <button
            className="button small"
            onMouseDown={(event) => event.preventDefault()}
            onClick={() => answer(true)}
          >
            Run Again
          </button>
          <IconButton icon={X} label="Do not run it again" keepsKeyboard onClick={() => answer(false)} />
        </div>
      )}
      {open && sharing?.unintegrated && (
        <div className="pane-strip">
          <p>
            Tandem cannot see exit codes inside this <code>{sharing.unintegrated}</code>, so the agent cannot
            run commands.
          </p>
          <button
            className="button small"
            onClick={() => workbench.act('panes.drawer', { id: pane.id, fresh: true })}
          >
            Start a fresh shell
          </button>
        </div>
      )}
      {open && unconnected && <ConnectionStrip shell={shell} onReconnect={claim} />}
      {open && ended && !unconnected && (
        <div className="pane-strip" role="alert">
          <p>{ended}</p>
          <button className="button small" onClick={claim}>
            {shell ? 'New shell' : 'Try again'}
          </button>
        </div>
      )}
    </div>
  );
}
