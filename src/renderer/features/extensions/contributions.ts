// What extensions have added to the page, other than panels. Each is already guarded: if it throws, its extension
// is turned off, and the part of the page that shows it need not care.
import type { ComponentType } from 'react';
import type { CardAction, Command, Pane, ViewProps, VoiceWindow } from 'tandem-extension';
import type { AddedCommandId } from '@shared/commands';

export interface Contributions {
  cardActions: readonly CardAction[];
  commands: readonly (Command & { id: AddedCommandId })[];
  jobOpeners: readonly ((key: string, pane: Pane) => void)[];
  voiceWindows: readonly VoiceWindow[];
  widgets: readonly ComponentType<ViewProps>[];
}

export const NO_CONTRIBUTIONS: Contributions = {
  cardActions: [],
  commands: [],
  jobOpeners: [],
  voiceWindows: [],
  widgets: [],
};
