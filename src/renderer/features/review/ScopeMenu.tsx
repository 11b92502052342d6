import type { ReactNode } from 'react';
import { Scope } from '@shared/api/review';

const SCOPES: Record<Scope, string> = {
  branch: 'Whole branch',
  uncommitted: 'Uncommitted',
  turn: "The agent's last turn",
  unseen: 'Since you last looked',
};

export function ScopeMenu({
  scope,
  onChoose,
}: {
  scope: Scope;
  onChoose: (scope: Scope) => void;
}): ReactNode {
  return (
    <select
      className="field"
      aria-label="Scope"
      value={scope}
      onChange={(event) => onChoose(Scope.parse(event.target.value))}
    >
      {Scope.options.map((option) => (
        <option key={option} value={option}>
          {SCOPES[option]}
        </option>
      ))}
    </select>
  );
}
