import { useEffect, useState } from 'react';
import type { ConnectionSummary } from '@shared/api/connections';
import { useWorkbench } from '../../workbench/workbench';

/** Nothing until the connections have been listed. Listing runs each container engine's client, so it waits for `wanted`. */
export function useConnections(wanted = true): ConnectionSummary[] | undefined {
  const workbench = useWorkbench();
  const [found, setFound] = useState<ConnectionSummary[]>();
  useEffect(() => {
    if (wanted) void workbench.ask('connections.list', {}).then((all) => setFound(all ?? []));
  }, [workbench, wanted]);
  return found;
}
