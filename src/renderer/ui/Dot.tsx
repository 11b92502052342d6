import type { ReactNode } from 'react';

/** Marks something that the person has not seen. */
export function Dot({ label }: { label: string }): ReactNode {
  return (
    <span className="dot" title={label}>
      <span className="only-spoken">{label}</span>
    </span>
  );
}
