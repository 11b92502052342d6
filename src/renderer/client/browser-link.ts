// The link of a page in a browser, kept up through sleep and changes of network.
import type { PageKind } from '@shared/channel';
import type { AppState } from '@shared/state';
import type { ViewerState } from '@shared/viewer';
import { carryByHttp } from './http-carrier';
import { Link } from './link';
import { carryBySocket } from './socket-carrier';

interface States {
  workspace: AppState;
  phone: ViewerState;
}

/** A hidden phone page holds nothing open, which spares the battery and lets Tandem see that nobody is watching. */
export function browserLink<Kind extends PageKind>(kind: Kind): Link<States[Kind]> {
  const link = new Link<States[Kind]>({
    carriers: [(stream) => carryBySocket(stream, kind), (stream) => carryByHttp(stream, kind)],
    focused: () => document.hasFocus(),
    asleep: () => kind === 'phone' && document.hidden,
  });
  addEventListener('focus', () => link.retryNow());
  addEventListener('online', () => link.reconnect());
  addEventListener('offline', () => link.reconnect());
  if (kind === 'phone') document.addEventListener('visibilitychange', () => link.reconnect());
  return link;
}
