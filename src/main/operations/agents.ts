import type { agentOperations } from '@shared/api/agents';
import { KnownProvider, PROVIDERS } from '@shared/providers';
import { findProgram } from '../platform/programs';
import type { Context, Handlers } from './handler';

export function agentHandlers({ host, launcher, panes }: Context): Handlers<keyof typeof agentOperations> {
  panes.textAgents.environmentOf = (pane) => launcher.prepare(pane, [], false).env;
  return {
    async 'providers.list'() {
      const env = await launcher.commandEnvironment();
      const providers = KnownProvider.options.map((id) => ({
        id,
        ...PROVIDERS[id],
        found: findProgram(host, id, env, host.home) !== undefined,
      }));
      return { providers };
    },
  };
}
