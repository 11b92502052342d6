// The link of a page in a browser, kept up through sleep and changes of network.
import type { PageKind } from '@shared/channel';
import { Link } from '@shared/client/link';
import { carryBySocket } from '@shared/client/socket-carrier';
import type { MachineId } from '@shared/ids';
import type { AppState } from '@shared/state';
import type { ViewerState } from '@shared/viewer';
import { carryByHttp } from './http-carrier';
import { token } from './session';

interface States {
  workspace: AppState;
  phone: ViewerState;
}

/** A hidden phone page holds nothing open, which spares the battery and lets Tandem see that nobody is watching. */
export function browserLink<Kind extends PageKind>(kind: Kind, machine?: MachineId): Link<States[Kind]> {
  const link = new Link<States[Kind]>({
    carriers: [
      (stream) =>
        carryBySocket(stream, {
          Socket: WebSocket,
          origin: location.origin,
          token: token() ?? '',
          kind,
          machine,
        }),
      (stream) => carryByHttp(stream, kind, machine),
    ],
    focused: () => document.hasFocus(),
    asleep: () => kind === 'phone' && document.hidden,
  });
  addEventListener('focus', () => link.retryNow());
  addEventListener('online', () => link.reconnect());
  addEventListener('offline', () => link.reconnect());
  if (kind === 'phone') document.addEventListener('visibilitychange', () => link.reconnect());
  return link;
}
