// Every command with its shortcut, under the name of its menu. Those of extensions come last.
import './bindings.css';
import { type ReactNode, useState } from 'react';
import { useStore } from 'zustand';
import { type BindableId, COMMANDS, isAddedCommand } from '@shared/commands';
import { prefixOf } from '@shared/tmux-keys';
import { labelOf, OFFERED_COMMANDS } from '../../workbench/commands/bindings';
import { MAC } from '../../workbench/commands/keymap';
import { useUi, useWorkbench } from '../../workbench/workbench';
import { BindingRow, titleOf } from './BindingRow';
import { warningOf } from './key-warning';

export function KeyBindings({ focused }: { focused: boolean }): ReactNode {
  const workbench = useWorkbench();
  const prefix = useUi(({ app }) => app.settings.values['keyboard.tmuxPrefix']);
  const warning = warningOf(prefixOf(prefix, MAC), true);
  const added = useStore(workbench.addedCommands);
  // A shortcut outlasts its extension, and must still be found here to be removed.
  const [bound] = useState(() => Object.keys(workbench.state.app.settings.keys).filter(isAddedCommand));
  const all = [...new Set([...OFFERED_COMMANDS, ...added.map(({ id }) => id), ...bound])];
  // Chosen when the search changes, so that a row found by its keys stays while they are changed.
  const [passedOver, setPassedOver] = useState<BindableId[]>([]);
  const found = all.filter((id) => !passedOver.includes(id));
  const search = (query: string): void => {
    const words = query.toLowerCase().split(/\s+/);
    const textOf = (id: BindableId): string =>
      `${titleOf(added, id)} ${id} ${labelOf(workbench.state.app, id) ?? ''}`.toLowerCase();
    setPassedOver(all.filter((id) => !words.every((word) => textOf(id).includes(word))));
  };
  const menus = Map.groupBy(found, (id) =>
    isAddedCommand(id) ? 'Extensions' : COMMANDS[id].menu.split('/')[0],
  );
  return (
    <>
      {warning && <p className="binding-note">{warning}</p>}
      <div className="binding-search">
        <input
          className="field"
          type="search"
          aria-label="Search key bindings"
          placeholder="Search by command or keys"
          data-autofocus={focused || undefined}
          onChange={(event) => search(event.target.value)}
        />
        <p className="muted">Choose a shortcut, then press the new keys. Escape cancels.</p>
      </div>
      {[...menus].map(([menu, ids]) => (
        <div key={menu} className="binding-group">
          <h3>{menu}</h3>
          <ul>
            {ids.map((id) => (
              <BindingRow key={id} id={id} />
            ))}
          </ul>
        </div>
      ))}
      {found.length === 0 && (
        <output className="binding-none muted">No command matches. Try fewer words.</output>
      )}
    </>
  );
}
