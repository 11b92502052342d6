import type { ReactNode } from 'react';

export function LineCounts({ added, removed }: { added: number; removed: number }): ReactNode {
  return (
    <span className="diff-counts">
      {added > 0 && <span data-change="added">+{added}</span>}{' '}
      {removed > 0 && <span data-change="removed">−{removed}</span>}
    </span>
  );
}
