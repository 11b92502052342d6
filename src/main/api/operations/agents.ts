import type { agentOperations } from '@shared/api/agents';
import { lookUp } from '@shared/look-up';
import { KnownProvider, PROVIDERS } from '@shared/providers';
import { findAgentProgram } from '../../agents/program';
import { projectOf, realFolder } from '../../agents/projects';
import { catalog } from '../../agents/providers/catalog';
import type { Uses } from '../services';
import { directoryField } from './fields';
import type { Handlers } from './handler';

export function agentHandlers(
  services: Uses<'conversations' | 'past' | 'settings' | 'shellSetup' | 'store' | 'system' | 'workspaces'>,
): Handlers<keyof typeof agentOperations> {
  const { conversations, past, settings, shellSetup, store, system, workspaces } = services;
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
          modes: [...(facts?.modes ?? [])],
          models: [...new Set([...(facts?.models ?? []), ...conversations.modelsOf(id)])],
        };
      });
      return { providers };
    },

    'providers.remembered': ({ cwd, view }) => ({
      options: store.launches.of(projectOf(directoryField(system, 'cwd', cwd)), view),
    }),

    async 'past.list'({ cwd, query, limit = Infinity }) {
      const folder = realFolder(cwd ? directoryField(system, 'cwd', cwd) : workspaces.active.folder);
      const all = await past.list(folder, query);
      return { conversations: all.slice(0, limit), more: all.length > limit, folder };
    },

    'past.delete': ({ id }) => past.delete(id),
  };
}
