// The launcher's row for an agent's model, permission mode and extra arguments.
import { type ReactNode, useId } from 'react';
import type { ProviderSummary } from '@shared/api/agents';
import type { ProviderOptions } from './use-options';

interface FieldProps {
  label: string;
  provider: ProviderSummary;
  value: string;
  onChange: (model: string) => void;
}

export function ModelField({ label, provider, value, onChange }: FieldProps): ReactNode {
  const id = useId();
  return (
    <>
      <input
        className="field"
        aria-label={label}
        list={id}
        placeholder="Its default model"
        spellCheck={false}
        value={value}
        onChange={(event) => onChange(event.target.value)}
      />
      <datalist id={id}>
        {provider.models.map((model) => (
          <option key={model}>{model}</option>
        ))}
      </datalist>
    </>
  );
}

export function OptionsRow({
  provider,
  options,
}: {
  provider: ProviderSummary;
  options: ProviderOptions;
}): ReactNode {
  const { id, modes } = provider;
  const { model, mode, args } = options.of(id);
  const chosen = modes.find((each) => each.id === mode);
  return (
    <div className="form-row">
      <span>Options</span>
      <div className="launcher-options">
        <ModelField
          label="Model"
          provider={provider}
          value={model}
          onChange={(next) => options.edit(id, { model: next })}
        />
        <select
          className="field"
          aria-label="Permission mode"
          title={chosen?.description}
          disabled={modes.length === 0 && mode === ''}
          value={mode}
          onChange={(event) => options.edit(id, { mode: event.target.value })}
        >
          <option value="">Its default mode</option>
          {modes.map((each) => (
            <option key={each.id} value={each.id}>
              {each.name}
            </option>
          ))}
          {mode !== '' && !chosen && <option>{mode}</option>}
        </select>
        <input
          className="field"
          aria-label="Arguments"
          placeholder="More arguments"
          spellCheck={false}
          value={args}
          onChange={(event) => options.edit(id, { args: event.target.value })}
        />
      </div>
    </div>
  );
}
