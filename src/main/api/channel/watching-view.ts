// Lets a caller watch a shell, as a phone does. The view counts as one of its device's streams, as a public feed does.
import type { Caller } from '../../access/credentials';
import type { Shell } from '../../terminal/shells/shell';
import type { Pane } from '../../workspace/panes/pane';
import type { Uses } from '../services';
import { View, type ViewSink, watchersView } from './view';

/** Throws if the device has no room for another stream. */
export function watchShell(
  { quotas, watchers }: Uses<'quotas' | 'watchers'>,
  caller: Caller,
  { pane, shell, from }: { pane: Pane; shell: Shell; from: number | undefined },
  sink: Required<Pick<ViewSink, 'feed' | 'hasRoom' | 'ended'>>,
): View {
  const free = caller.kind === 'device' ? quotas.admitStream(caller.id, () => view.dispose()) : undefined;
  const leave = watchers.add(caller, pane.id);
  const view = new View(shell, watchersView(from), {
    ...sink,
    ended() {
      sink.ended();
      free?.();
      leave();
    },
  });
  view.show();
  return view;
}
