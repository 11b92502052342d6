import type { settingsOperations } from '@shared/api/settings';
import type { Context, Handlers } from './handler';

export function settingsHandlers({ settings }: Context): Handlers<keyof typeof settingsOperations> {
  return {
    'settings.get': () => settings.state,

    'settings.update'(changes) {
      settings.update(changes);
      return settings.state;
    },
  };
}
