import type { connectionOperations, ConnectionSummary } from '@shared/api/connections';
import type { toolInstanceOperations } from '@shared/api/tool-instances';
import { LOCAL, needsConsent, parseConnection } from '@shared/connection';
import { terminalPath } from '@shared/tool-terminal';
import type { Caller } from '../../access/credentials';
import type { Suggestion } from '../../machines/kind';
import type { Uses } from '../services';
import type { Handlers } from './handler';

type Names = keyof typeof connectionOperations | keyof typeof toolInstanceOperations;

export function connectionHandlers(
  services: Uses<'access' | 'connections' | 'consent' | 'toolInstances' | 'url'>,
): Handlers<Names> {
  const { access, connections, consent, toolInstances } = services;

  function describe(caller: Caller, found: readonly Suggestion[]): ConnectionSummary[] {
    const own = caller.kind === 'agent' ? caller.pane : undefined;
    const shells = access
      .panes(caller)
      .filter(({ id }) => id === (own ?? id))
      .flatMap(({ shell, sharedShell }) =>
        [shell?.state, sharedShell?.state].flatMap((state) => state ?? []),
      );
    const names = new Set([LOCAL, ...[...found, ...shells].map(({ connection }) => connection)]);
    return [...names].map((connection) => {
      const remote = parseConnection(connection);
      const running = shells.filter((shell) => shell.connection === connection && shell.exitCode === null);
      const connected =
        !remote || running.some(({ connecting, disconnected }) => !connecting && !disconnected);
      const allowed = consent.all.some((given) => given.block_id === own && given.connection === connection);
      return {
        connection,
        kind: remote?.kind ?? 'local',
        status: connected
          ? 'connected'
          : running.some(({ connecting }) => connecting)
            ? 'connecting'
            : 'disconnected',
        agent_can_use: allowed || !needsConsent(remote),
        detail: found.find((one) => one.connection === connection)?.detail,
      };
    });
  }

  return {
    'connections.list': async (_input, { caller }) => describe(caller, await connections.find()),
    'consents.list': () => ({ consents: consent.all }),
    'consents.revoke': ({ block_id, connection }) => consent.revoke(block_id, connection),

    'toolInstances.create': (input) => toolInstances.add(input),
    'toolInstances.list': () => ({ instances: toolInstances.all }),
    'toolInstances.update': (input) => toolInstances.update(input),
    'toolInstances.delete': ({ id }) => toolInstances.remove(id),
    'toolInstances.link'({ id }, { caller }) {
      const path = terminalPath(toolInstances.get(caller, id).id);
      return { url: `${services.url}${path}#ticket=${toolInstances.passes.ticketFor(caller)}` };
    },
  };
}
