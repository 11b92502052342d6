// Private shells for a server half. Each ends with the extension, and a route that returns one serves its feed.
import type { PrivateShell, ShellsApi } from 'tandem-extension';
import { z } from 'zod';
import { Cells } from '@shared/api/declare';
import { RequestError } from '@shared/errors';
import { PaneId } from '@shared/ids';
import { MAX_CELLS, MIN_CELLS } from '@shared/limits';
import type { Pane } from '../../workspace/panes/pane';
import type { Panes } from '../../workspace/panes/panes';
import type { PrivateShells } from '../../workspace/private-shells/private-shells';
import type { Scope } from './scope';

export interface ShellsApiServices {
  panes: Panes;
  privateShells: PrivateShells;
}

const Size = z.object({ rows: Cells, cols: Cells });

export function shellsApi(scope: Scope, { panes, privateShells }: ShellsApiServices): ShellsApi {
  const paneOf = (text: string): Pane => {
    const id = PaneId.safeParse(text).data;
    const pane = id && panes.find(id);
    if (!pane) throw new RequestError(404, `There is no pane ${text}.`);
    return pane;
  };
  return {
    openShell({ pane } = {}) {
      scope.requireOn();
      const its = pane === undefined ? undefined : paneOf(pane);
      const shell = privateShells.open({ pane: its });
      const handle: PrivateShell = {
        id: shell.id,
        cwd: shell.commands.cwd,
        get deserted() {
          return shell.running && shell.output.deserted;
        },
        write: (text) => shell.type(text) === undefined,
        resize(wanted) {
          const size = Size.safeParse(wanted).data;
          if (!size)
            throw new RequestError(
              400,
              `rows and cols must be whole numbers from ${MIN_CELLS} to ${MAX_CELLS}.`,
            );
          shell.sizing.request(size);
        },
        close: () => privateShells.close(shell),
        closed: new Promise((resolve) => shell.gone.on(resolve)),
      };
      shell.gone.on(scope.own(() => privateShells.close(shell)));
      scope.feeds.set(handle, { shell, options: {}, pane: its?.id });
      return handle;
    },
  };
}
