// The command palette: every command with its shortcut, and every pane and workspace.
import { Command } from 'cmdk';
import './palette.css';
import { compact } from 'es-toolkit';
import { Folder } from 'lucide-react';
import type { ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { useStore } from 'zustand';
import { type BindableId, COMMANDS } from '@shared/commands';
import { LOCAL } from '@shared/connection';
import { panesIn } from '@shared/layout';
import { OFFERED_COMMANDS } from '../commands/bindings';
import { Shortcut } from '../commands/CommandButton';
import { currentPane, paneFolder, shortPath } from '../current';
import { Modal } from '../dialogs/Modal';
import { goToPane } from '../keyboard';
import { PaneIcon } from '../PaneIcon';
import { worktreeOf } from '../use-worktree';
import { useUi, useWorkbench } from '../workbench';

/** Every typed word must occur; a match at the start of the name ranks first. Ids are not searched. */
function rank(_id: string, search: string, [name = '', ...rest]: string[] = []): number {
  const wanted = search.trim().toLowerCase();
  const text = [name, ...rest].join(' ').toLowerCase();
  if (!wanted.split(/\s+/).every((word) => text.includes(word))) return 0;
  return text.startsWith(wanted) ? 1 : name.toLowerCase().includes(wanted) ? 0.75 : 0.5;
}

export function Palette(): ReactNode {
  const workbench = useWorkbench();
  const app = useUi((state) => state.app);
  const added = useStore(workbench.addedCommands);
  const choose = (action: () => unknown) => () => {
    // At once, so that the keyboard is back in the terminal before the action runs.
    flushSync(() => workbench.set({ dialog: null }));
    action();
  };
  const panes = app.workspaces.flatMap((workspace) =>
    panesIn(workspace).flatMap((id) => (app.panes[id] ? [{ workspace, pane: app.panes[id] }] : [])),
  );
  const commandItem = (id: BindableId, title: string, run: () => unknown): ReactNode => (
    <Command.Item key={id} value={id} keywords={[title]} onSelect={choose(run)}>
      <span className="clip spacer">{title}</span>
      <Shortcut command={id} />
    </Command.Item>
  );
  return (
    <Modal title="Command palette" className="palette" bare>
      <Command label="Command palette" filter={rank} loop vimBindings={false}>
        <Command.Input data-autofocus placeholder="Go to a pane, or run a command" />
        <Command.List>
          {panes.map(({ workspace, pane }) => {
            const remote = pane.connection !== LOCAL && pane.connection;
            const place = compact([workspace.name, remote, paneFolder(app, pane), pane.branch]).join(' · ');
            return (
              <Command.Item
                key={pane.id}
                value={pane.id}
                keywords={[pane.title, place]}
                onSelect={choose(() => goToPane(workbench, pane.id))}
              >
                <PaneIcon pane={pane} worktree={worktreeOf(app, pane)} />
                <span className="clip">{pane.title}</span>
                <span className="clip muted spacer">{pane.worktree ? workspace.name : place}</span>
              </Command.Item>
            );
          })}
          {app.workspaces.map(({ id, name, folder }) => (
            <Command.Item
              key={id}
              value={id}
              keywords={[name, 'workspace']}
              onSelect={choose(() => workbench.act('workspaces.update', { id, active: true }))}
            >
              <Folder className="muted" />
              <span className="clip">{name}</span>
              <span className="clip muted spacer">Workspace · {shortPath(app, folder)}</span>
            </Command.Item>
          ))}
          {OFFERED_COMMANDS.filter((id) => id !== 'palette.open').map((id) =>
            commandItem(id, COMMANDS[id].title, () => workbench.run(id)),
          )}
          {added.map((command) =>
            commandItem(command.id, command.title, () => command.run(currentPane(workbench.state.app))),
          )}
        </Command.List>
        <Command.Empty>No pane or command matches. Try fewer words.</Command.Empty>
      </Command>
    </Modal>
  );
}
