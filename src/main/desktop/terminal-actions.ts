import type { WebContents } from 'electron';
import type { DesktopActions } from '@shared/bridge';

export function terminalActions(_contents: WebContents): Omit<DesktopActions, 'quit' | 'chooseFolder'> {
  return {};
}
