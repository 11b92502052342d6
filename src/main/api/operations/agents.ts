import type { agentOperations } from '@shared/api/agents';
import { KnownProvider, PROVIDERS, providerName } from '@shared/providers';
import { findAgentProgram } from '../../agents/program';
import { catalog } from '../../agents/providers/catalog';
import type { Uses } from '../services';
import type { Handlers } from './handler';

export function agentHandlers({
  system,
  shellSetup,
  settings,
}: Uses<'system' | 'shellSetup' | 'settings'>): Handlers<keyof typeof agentOperations> {
  return {
    async 'providers.list'() {
      const env = await shellSetup.commandEnvironment();
      const listings = catalog(settings.values);
      const providers = [...new Set([...KnownProvider.options, ...listings.map(({ id }) => id)])].map(
        (id) => {
          const known = KnownProvider.safeParse(id).data;
          const listing = listings.find((each) => each.id === id);
          return {
            id,
            name: providerName(id),
            install: known && PROVIDERS[known].install,
            found: findAgentProgram({ system, env }, listing?.command[0] ?? id) !== undefined,
            text_interface: known !== undefined,
            conversation: listing !== undefined,
          };
        },
      );
      return { providers };
    },
  };
}
