import type { settingsOperations } from '@shared/api/settings';
import type { Uses } from '../services';
import type { Handlers } from './handler';

export function settingsHandlers({ settings }: Uses<'settings'>): Handlers<keyof typeof settingsOperations> {
  return {
    'settings.get': () => settings.state,

    'settings.update'(changes) {
      settings.update(changes);
      return settings.state;
    },
  };
}
