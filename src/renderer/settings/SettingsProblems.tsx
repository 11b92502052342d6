import type { ReactNode } from 'react';

export function SettingsProblems(): ReactNode {
  return null;
}
