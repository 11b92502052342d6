// One setting on the page: its name, description, control and Reset, and whatever is wrong with it.
import { RotateCcw } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useId, useMemo, useRef, useState } from 'react';
import { faultOf } from '@shared/settings/check';
import { expectationOf, shapeOf } from '@shared/settings/describe';
import type { SettingKey } from '@shared/settings/schema';
import { Alert } from '../../ui/Alert';
import { useUi, useWorkbench } from '../../workbench/workbench';
import { type AgentRow, agentsOf, rowsOf } from './agent-rows';
import { AgentsControl } from './AgentsControl';
import { Choices } from './Choices';
import { textOf, valueOf } from './field-text';
import { FIELDS } from './fields';
import { TextControl } from './TextControl';
import { useSave } from './use-save';

export function SettingRow({ name }: { name: SettingKey }): ReactNode {
  const workbench = useWorkbench();
  const id = useId();
  const row = useRef<HTMLDivElement>(null);
  const { values, written, problems } = useUi((state) => state.app.settings);
  const { error, setError, save } = useSave();
  /** What the person has typed and is not saved yet. It outlasts reloads of the file and refusals. */
  const [draft, setDraft] = useState<string | AgentRow[]>();
  const shape = useMemo(() => shapeOf(name), [name]);
  const { label, placeholder, secret } = FIELDS[name];
  const value = values[name];
  const inFile = problems.find(({ key }) => key === name);
  const complaint = error ?? (inFile && `Line ${inFile.line}: ${inFile.message}`);

  const set = (next: unknown): Promise<boolean> => save({ set: { [name]: next } });
  const refuse = (why: string, lost: string): void =>
    workbench.state.dialog ? setError(why) : workbench.set({ warning: lost });
  const commit = async (edited = draft): Promise<void> => {
    if (edited === undefined) return;
    const typed = typeof edited === 'string';
    const next = typed ? valueOf(edited, shape.type) : agentsOf(edited);
    if (!typed && typeof next === 'string') refuse(next, `${label} was not saved. ${next}`);
    else if (faultOf(name, next, false)) {
      const why = `${label} must be ${expectationOf(name)}`;
      refuse(`${why}.`, `${why}, so ${typed ? `“${edited}”` : 'it'} was not saved.`);
    } else if (await set(next)) setDraft((latest) => (latest === edited ? undefined : latest));
  };
  const commitOnClose = useEffectEvent(commit);
  useEffect(() => () => void commitOnClose(), []);
  const reset = async (): Promise<void> => {
    setDraft(undefined);
    // The button is about to go, and would take the keyboard with it.
    row.current?.querySelector<HTMLElement>('textarea, input:not([type=radio]), input:checked')?.focus();
    await save({ reset: [name] });
  };

  return (
    <div ref={row} className="setting" data-setting={name}>
      <div className="setting-about">
        <div className="setting-name">
          <label id={`${id}-label`} htmlFor={shape.enum ? undefined : id} title={name}>
            {label}
          </label>
          {(written.includes(name) || error) && (
            <button
              className="setting-reset"
              aria-label={`Reset ${label}`}
              // Leaving the field would save the very text that is being thrown away.
              onMouseDown={(event) => event.preventDefault()}
              onClick={() => void reset()}
            >
              <RotateCcw /> Reset
            </button>
          )}
        </div>
        <p id={`${id}-about`} className="muted">
          {shape.description}
          {shape.type === 'array' && ' One per line.'}
          {name.startsWith('guards.') && ' A change applies only to shells started after it.'}
        </p>
      </div>
      {shape.enum ? (
        <Choices
          id={id}
          choices={shape.enum.map(String)}
          chosen={textOf(value)}
          onChoose={(choice) => void set(choice)}
        />
      ) : typeof value === 'boolean' ? (
        <input
          id={id}
          className="switch"
          type="checkbox"
          aria-describedby={`${id}-about ${id}-error`}
          checked={value}
          onChange={() => void set(!value)}
        />
      ) : name === 'agents.acp' ? (
        <AgentsControl
          id={id}
          rows={Array.isArray(draft) ? draft : rowsOf(values[name])}
          onEdit={setDraft}
          onCommit={(rows) => void commit(rows)}
        />
      ) : (
        <TextControl
          id={id}
          type={shape.type}
          text={typeof draft === 'string' ? draft : textOf(value)}
          placeholder={placeholder}
          secret={secret}
          invalid={error !== undefined}
          onEdit={setDraft}
          onCommit={() => void commit()}
        />
      )}
      <Alert id={`${id}-error`} text={complaint} />
    </div>
  );
}
