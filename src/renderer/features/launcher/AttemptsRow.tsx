// The launcher's row for giving one task to several agents, or several times to one.
import { range } from 'es-toolkit';
import type { ReactNode } from 'react';
import type { ProviderSummary } from '@shared/api/agents';

export interface Attempts {
  /** For each agent. */
  times: number;
  /** The agents that get it besides the chosen one. */
  also: readonly string[];
}

const MOST_TIMES = 5;

interface Props {
  others: readonly ProviderSummary[];
  value: Attempts;
  onChange: (value: Attempts) => void;
}

export function AttemptsRow({ others, value, onChange }: Props): ReactNode {
  const { times, also } = value;
  const count = times * (1 + others.filter(({ id }) => also.includes(id)).length);
  return (
    <div className="form-row">
      <label htmlFor="launcher-attempts">Attempts</label>
      <div className="launcher-attempts">
        <select
          id="launcher-attempts"
          className="field"
          value={times}
          onChange={({ target }) => onChange({ also, times: Number(target.value) })}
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
                  times,
                  also: target.checked ? [...also, id] : also.filter((other) => other !== id),
                })
              }
            />
            Also {name}
          </label>
        ))}
      </div>
      {count > 1 && (
        <p className="muted">
          {count} agents get the task, each in a worktree of its own, for you to compare.
        </p>
      )}
    </div>
  );
}
