// A name and a command for each agent, and an empty row for the next. Like a text field, it saves on Enter, on
// leaving it, and when the page closes.
import { X } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { IconButton } from '../../ui/IconButton';
import { onEnter } from '../../ui/ime';
import type { AgentRow } from './agent-rows';

interface Props {
  id: string;
  rows: AgentRow[];
  onEdit: (rows: AgentRow[]) => void;
  onCommit: (rows?: AgentRow[]) => void;
}

const PLACEHOLDERS = { name: 'Name', command: 'Command, such as: my-agent --acp' };

export function AgentsControl({ id, rows, onEdit, onCommit }: Props): ReactNode {
  const group = useRef<HTMLFieldSetElement>(null);
  const shown = [...rows, { name: '', command: '' }];

  const onBlur = ({ relatedTarget }: { relatedTarget: Element | null }): void => {
    if (!group.current?.contains(relatedTarget)) onCommit();
  };
  const field = (row: AgentRow, index: number, part: keyof AgentRow): ReactNode => (
    <input
      id={index === 0 && part === 'name' ? id : undefined}
      className="field"
      aria-label={`Agent ${index + 1} ${part}`}
      value={row[part]}
      placeholder={PLACEHOLDERS[part]}
      spellCheck={false}
      onChange={({ target }) => onEdit(rows.toSpliced(index, 1, { ...row, [part]: target.value }))}
      onKeyDown={onEnter(() => onCommit())}
      onBlur={onBlur}
    />
  );
  const remove = (index: number): void => {
    // The button may be about to go, and would take the keyboard with it.
    group.current?.children[index]?.querySelector('input')?.focus();
    onEdit(rows.toSpliced(index, 1));
    onCommit(rows.toSpliced(index, 1));
  };

  return (
    <fieldset
      ref={group}
      className="agent-rows"
      aria-labelledby={`${id}-label`}
      aria-describedby={`${id}-about ${id}-error`}
    >
      {shown.map((row, index) => (
        <div key={index}>
          {field(row, index, 'name')}
          {field(row, index, 'command')}
          {index < rows.length && (
            <IconButton
              icon={X}
              label={`Remove ${row.name || `agent ${index + 1}`}`}
              onBlur={onBlur}
              onClick={() => remove(index)}
            />
          )}
        </div>
      ))}
    </fieldset>
  );
}
