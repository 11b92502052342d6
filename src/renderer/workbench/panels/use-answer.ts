import type { CallName, Input } from '@shared/api';
import { usePolled } from '../../client/use-polled';
import { useWorkbench } from '../workbench';

/** `usePolled`, for the workspace. */
export function useAnswer<N extends CallName>(
  operation: N,
  input: Input<N>,
  showing: boolean,
  stamp?: string,
): ReturnType<typeof usePolled<N>> {
  const { client } = useWorkbench();
  return usePolled((name, fields) => client.call(name, fields), operation, input, showing, stamp);
}
