// A guess at the size of a terminal that does not exist yet, so that its first prompt need not be drawn twice.
import type { Size } from '@shared/size';
import { DEFAULT_APPEARANCE } from '@shared/themes';
import { clampCells } from '../../terminal/terminal-view';
import { STAGE } from '../current';
import type { Workbench } from '../workbench';

/** The gutter, scroll bar and header around a terminal, erring on the side of too much. */
const CHROME_PX = { width: 46, height: 40 };

/** For a share of the area that an element has now, and by default for a new tab. */
export function estimateSize(workbench: Workbench, selector = STAGE, share = { width: 1, height: 1 }): Size {
  const area = document.querySelector(selector)?.getBoundingClientRect() ?? { width: 800, height: 500 };
  const [view] = workbench.views.values();
  const measured = view?.terminal.dimensions?.css.cell;
  const cell = measured?.width ? measured : DEFAULT_APPEARANCE.cell;
  return {
    rows: clampCells((area.height * share.height - CHROME_PX.height) / cell.height),
    cols: clampCells((area.width * share.width - CHROME_PX.width) / cell.width),
  };
}
