import type { agentOperations } from '@shared/api/agents';
import { lookUp } from '@shared/look-up';
import { KnownProvider, PROVIDERS } from '@shared/providers';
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
      const ids = new Set([...KnownProvider.options, ...listings.map(({ id }) => id)]);
      const providers = [...ids].map((id) => {
        const facts = lookUp(PROVIDERS, id);
        const listing = listings.find((each) => each.id === id);
        return {
          id,
          name: facts?.name ?? id,
          install: facts?.install,
          found: findAgentProgram({ system, env }, listing?.command[0] ?? id) !== undefined,
          text_interface: facts !== undefined,
          conversation: listing !== undefined,
        };
      });
      return { providers };
    },
  };
}
