// Every command with its shortcut, under the name of its menu.
import './bindings.css';
import { type ReactNode, useState } from 'react';
import { COMMAND_IDS, type CommandId, COMMANDS } from '@shared/commands';
import { labelOf } from '../commands/bindings';
import { useWorkbench } from '../workbench';
import { BindingRow, titleOf } from './BindingRow';

export function KeyBindings({ focused }: { focused: boolean }): ReactNode {
  const workbench = useWorkbench();
  // Chosen when the search changes, so that a row found by its keys stays while they are changed.
  const [found, setFound] = useState(COMMAND_IDS);
  const search = (query: string): void => {
    const words = query.toLowerCase().split(/\s+/);
    const textOf = (id: CommandId): string =>
      `${titleOf(id)} ${id} ${labelOf(workbench.state.app, id) ?? ''}`.toLowerCase();
    setFound(COMMAND_IDS.filter((id) => words.every((word) => textOf(id).includes(word))));
  };
  const menus = Map.groupBy(found, (id) => COMMANDS[id].menu.split('/')[0]);
  return (
    <>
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
