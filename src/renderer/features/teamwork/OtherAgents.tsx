// In a pane's header: which agent opened it, is typing in it or is reading it.
import { Bot, Eye, Hand } from 'lucide-react';
import type { ReactNode } from 'react';
import type { PaneState } from '@shared/state';
import { useUi, useWorkbench } from '../../workbench/workbench';
import { ManagerMark } from './Manager';

/** Where room is short, the agent's name is clipped, and not the words that say what it is doing. */
function Doing({ who, what }: { who: string; what?: string | undefined }): ReactNode {
  return (
    <>
      <span className="clip">{who}</span>
      {what && <span className="pane-doing"> {what}</span>}
    </>
  );
}

function Readers({ pane }: { pane: PaneState }): ReactNode {
  const others = pane.readers.filter((reader) => reader.pane !== pane.openedBy);
  const now = others.filter((reader) => reader.now);
  const shown = now.length > 0 ? now : others;
  const names = useUi(({ app }) => shown.map((reader) => app.panes[reader.pane]?.title).join(', '));
  if (shown.length === 0) return null;
  const what = now.length === 0 ? undefined : `${now.length === 1 ? 'is' : 'are'} reading`;
  const text = what ? `${names} ${what}` : `Read by ${names}`;
  return (
    <span className="pane-company" data-active={now.length > 0 || undefined} title={text}>
      <Eye />
      <Doing who={what ? names : text} what={what} />
    </span>
  );
}

function Writer({ pane }: { pane: PaneState }): ReactNode {
  const workbench = useWorkbench();
  const { openedBy, shell } = pane;
  const opener = useUi(({ app }) => (openedBy ? app.panes[openedBy]?.title : undefined));
  const typist = shell?.leased && !shell.takenOver ? (opener ?? 'An agent') : undefined;
  const text = shell?.takenOver
    ? 'You have taken over'
    : typist
      ? `${typist} is typing`
      : openedBy && `Opened by ${opener ?? 'an agent'}`;
  if (!text) return null;
  return (
    <>
      <span className="pane-company" data-active={shell?.leased || undefined} title={text}>
        {shell?.takenOver ? <Hand /> : <Bot />}
        <Doing who={typist ?? text} what={typist && 'is typing'} />
      </span>
      {shell?.exitCode === null &&
        (shell.takenOver || shell.leased || (opener !== undefined && shell.agentJoined)) && (
          <button
            className="button small"
            onMouseDown={(event) => event.preventDefault()}
            onClick={() =>
              workbench.act(shell.takenOver ? 'shells.handBack' : 'shells.takeOver', { id: shell.id })
            }
          >
            {shell.takenOver ? 'Hand back' : 'Take over'}
          </button>
        )}
    </>
  );
}

export function OtherAgents({ pane }: { pane: PaneState }): ReactNode {
  return (
    <>
      <ManagerMark pane={pane} />
      <Readers pane={pane} />
      <Writer pane={pane} />
    </>
  );
}
