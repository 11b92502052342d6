import type { ReactNode } from 'react';
import { type Feature, useUi } from '../../workbench/workbench';
import { Welcome } from './Welcome';

function Introduction(): ReactNode {
  return !useUi((state) => state.app.welcomed) && <Welcome />;
}

export const welcome = {
  commands: { 'help.welcome': (workbench) => workbench.act('app.welcome', { show: true }) },
  outlets: { aside: Introduction },
} satisfies Feature;
