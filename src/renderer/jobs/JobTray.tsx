import type { ReactNode } from 'react';
import type { PaneState } from '@shared/state';

export function JobTray(_props: { pane: PaneState }): ReactNode {
  return null;
}
