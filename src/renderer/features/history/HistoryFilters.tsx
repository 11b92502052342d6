// The buttons that narrow the history to one author, or to failures.
import type { ReactNode } from 'react';
import type { Filter } from './use-search';

const AUTHORS: [by: Filter['by'], label: string][] = [
  [undefined, 'Anyone'],
  ['person', 'You'],
  ['agent', 'Agents'],
];

export function HistoryFilters({
  filter,
  onChange,
}: {
  filter: Filter;
  onChange: (filter: Filter) => void;
}): ReactNode {
  return (
    <>
      <fieldset className="history-authors" aria-label="Run by">
        {AUTHORS.map(([by, label]) => (
          <button
            key={label}
            className="button"
            aria-pressed={filter.by === by}
            onClick={() => onChange({ ...filter, by })}
          >
            {label}
          </button>
        ))}
      </fieldset>
      <button
        className="button"
        aria-pressed={filter.failed}
        onClick={() => onChange({ ...filter, failed: !filter.failed })}
      >
        Failed
      </button>
    </>
  );
}
