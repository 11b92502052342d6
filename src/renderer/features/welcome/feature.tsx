import type { Feature } from '../../workbench/workbench';
import { Welcome } from './Welcome';

export const welcome = {
  commands: { 'help.welcome': (workbench) => workbench.act('app.welcome', { show: true }) },
  outlets: { aside: Welcome },
} satisfies Feature;
