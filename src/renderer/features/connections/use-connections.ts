import { useEffect, useState } from 'react';
import type { ConnectionSummary } from '@shared/api/connections';
import { useWorkbench } from '../../workbench/workbench';

/** Nothing until they have been found. It asks when `wanted` becomes true, since that runs each engine's client. */
export function useConnections(wanted = true): ConnectionSummary[] | undefined {
  const workbench = useWorkbench();
  const [found, setFound] = useState<ConnectionSummary[]>();
  useEffect(() => {
    if (wanted) void workbench.ask('connections.list', {}).then((all) => setFound(all ?? []));
  }, [workbench, wanted]);
  return found;
}
