import { lazy, type ReactNode, Suspense } from 'react';
import { revealed } from '../text/plain';
import type { DiffLine } from './unified';

const HunksTable = lazy(async () => ({ default: (await import('./DiffTable')).HunksTable }));
const SIGNS = { added: '+', removed: '−', same: ' ', gap: '⋯' };

/** Until the table's code has loaded, the same lines are shown as text. */
export function Hunks({ name, lines }: { name: string; lines: readonly DiffLine[] }): ReactNode {
  const plain = lines.map(({ kind, text }) => `${SIGNS[kind]} ${revealed(text)}`).join('\n');
  return (
    <Suspense fallback={<div className="diff-plain">{plain}</div>}>
      <HunksTable name={name} lines={lines} />
    </Suspense>
  );
}
