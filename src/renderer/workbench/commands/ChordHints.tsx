// The keys that can follow the one that was just pressed. They appear only for someone who hesitates.
import './chord-hints.css';
import { isEqual, uniqBy } from 'es-toolkit';
import type { ReactNode } from 'react';
import { COMMANDS, isAddedCommand } from '@shared/commands';
import { shortcutLabel } from '@shared/shortcuts';
import { useUi, useWorkbench } from '../workbench';
import { chordsIn, MAC } from './keymap';

export function ChordHints(): ReactNode {
  const workbench = useWorkbench();
  const first = useUi((state) => state.chord);
  if (!first) return null;
  const added = workbench.addedCommands.getState();
  const following = chordsIn(workbench.state.app).filter(([, { after }]) => isEqual(after, first));
  const prefix = shortcutLabel(first, MAC);
  return (
    <section className="chord-hints" aria-label={`Keys after ${prefix}`}>
      <output>
        <kbd>{prefix}</kbd> and then…{' '}
        <span className="muted">Escape cancels. Press it again to send it.</span>
      </output>
      <dl>
        {uniqBy(following, ([id]) => id).map(([id, { after: _after, ...key }]) => {
          const label = shortcutLabel(key, MAC);
          const command = isAddedCommand(id) ? added.find((each) => each.id === id) : COMMANDS[id];
          return (
            <div key={id}>
              <dt>
                <kbd>{label.length === 1 ? label.toLowerCase() : label}</kbd>
              </dt>
              <dd className="clip">{command?.title.replace('…', '') ?? id}</dd>
            </div>
          );
        })}
      </dl>
    </section>
  );
}
