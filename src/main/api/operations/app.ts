import { once } from 'es-toolkit';
import type { appOperations } from '@shared/api/app';
import { RequestError } from '@shared/errors';
import type { Uses } from '../services';
import type { Handlers } from './handler';
import { openApiDocument } from './openapi';

export function appHandlers({
  changed,
  notices,
  showWindow,
  store,
  version,
}: Uses<'changed' | 'notices' | 'showWindow' | 'store' | 'version'>): Handlers<keyof typeof appOperations> {
  return {
    'app.show'() {
      if (!showWindow)
        throw new RequestError(409, 'Tandem is running as `tandem serve`, which has no window.');
      showWindow();
    },

    'app.windows'({ windows, close_explained: closeExplained }) {
      if (windows) store.instance.update({ windows });
      if (closeExplained) store.instance.update({ closeExplained });
      const { record } = store.instance;
      return { windows: record.windows, close_explained: record.closeExplained };
    },

    'app.welcome'({ show }) {
      store.instance.update({ welcomed: !show });
      changed.emit();
    },

    // It takes tens of milliseconds to make, and one post from any device can ask for it a hundred times.
    'app.openapi': once(() => openApiDocument(version)),

    'notices.list': () => ({ notices: notices.all.map(({ id, text }) => ({ id, text })) }),

    'notices.dismiss': ({ id }) => notices.withdraw(id),
  };
}
