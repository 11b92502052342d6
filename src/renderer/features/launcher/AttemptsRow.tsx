// The launcher's row for giving one task to several agents, or several times to one.
import { range } from 'es-toolkit';
import type { ReactNode } from 'react';
import type { ProviderSummary } from '@shared/api/agents';
import { type Attempts, attemptsOf } from './attempts';
import { ModelField } from './OptionsRow';
import type { ProviderOptions } from './use-options';

const MOST_TIMES = 5;

interface Props {
  chosen: ProviderSummary;
  providers: readonly ProviderSummary[];
  options: ProviderOptions;
  value: Attempts;
  onChange: (value: Attempts) => void;
}

export function AttemptsRow({ chosen, providers, options, value, onChange }: Props): ReactNode {
  const { times, also, models } = value;
  const others = providers.filter(({ id, found }) => found && id !== chosen.id);
  const all = attemptsOf(chosen, providers, value);
  return (
    <div className="form-row">
      <label htmlFor="launcher-attempts">Attempts</label>
      <div className="launcher-attempts">
        <select
          id="launcher-attempts"
          className="field"
          value={times}
          onChange={({ target }) => onChange({ ...value, times: Number(target.value) })}
        >
          {range(1, MOST_TIMES + 1).map((option) => (
            <option key={option}>{option}</option>
          ))}
        </select>
        {others.map(({ id, name }) => (
          <label key={id}>
            <input
              type="checkbox"
              checked={also.includes(id)}
              onChange={({ target }) =>
                onChange({
                  ...value,
                  also: target.checked ? [...also, id] : also.filter((other) => other !== id),
                })
              }
            />
            Also {name}
          </label>
        ))}
      </div>
      {all.length > 1 && (
        <>
          <div className="launcher-models">
            {all.map(({ provider, name }) => (
              <div key={name}>
                <span className="clip">{name}</span>
                <ModelField
                  label={`Model of ${name}`}
                  provider={provider}
                  value={models[name] ?? options.of(provider.id).model}
                  onChange={(model) => onChange({ ...value, models: { ...models, [name]: model } })}
                />
              </div>
            ))}
          </div>
          <p className="muted">
            {all.length} agents get the task, each in a worktree of its own, for you to compare.
          </p>
        </>
      )}
    </div>
  );
}
