import { Server } from 'lucide-react';
import type { ReactNode } from 'react';
import { machineName } from '@shared/api/machines';
import { useUi } from './workbench';

/** Says which other machine something acts on. This one goes without saying. */
export function MachineName(): ReactNode {
  const name = useUi(({ machine }) => machine && machineName(machine));
  return (
    name && (
      <span className="machine-name" title={`On ${name}`}>
        <Server aria-label="On" />
        <span className="clip">{name}</span>
      </span>
    )
  );
}
