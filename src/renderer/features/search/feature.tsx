import type { Feature } from '../../workbench/workbench';
import { SearchDialog } from './SearchDialog';

export const search = {
  commands: { 'search.open': (workbench) => workbench.set({ dialog: <SearchDialog /> }) },
} satisfies Feature;
