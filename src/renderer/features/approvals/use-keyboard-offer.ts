// When a masked field may take the keyboard unasked. People type a password as soon as they see it asked for, so the
// field must have the keys by then; but it must never take them from the middle of something else.
import { useEffect, useEffectEvent, useState } from 'react';
import type { PaneState } from '@shared/state';
import { currentPane, paneSelector } from '../../workbench/current';
import { currentComposer } from '../../workbench/keyboard';
import { useUi, useWorkbench, type Workbench } from '../../workbench/workbench';

/** Longer than a pause for thought within a line. */
const NO_KEY_MS = 2000;
/** How often a field that is kept from the keyboard looks again. */
const LOOK_MS = 250;

export type Obstacle = 'typing' | 'draft' | 'full_screen' | 'elsewhere';

/** Tandem's own shortcuts are taken before they get here, so going to a pane by one is not typing. */
let lastKey = { at: -Infinity, midLineIn: null as EventTarget | null };
document.addEventListener(
  'keydown',
  ({ key, target }) => {
    const masked = target instanceof HTMLInputElement && target.type === 'password';
    if (!masked && !/^(Shift|Control|Alt|Meta)$/.test(key))
      lastKey = { at: performance.now(), midLineIn: key === 'Enter' ? null : target };
  },
  { capture: true },
);

const typing = (): boolean => performance.now() - lastKey.at < NO_KEY_MS;

async function obstacleIn(workbench: Workbench, pane: PaneState): Promise<Obstacle | undefined> {
  const active = document.activeElement;
  const holder = active?.closest<HTMLElement>('[data-shell]')?.dataset.shell;
  const view = [...workbench.views.values()].find(
    ({ shell, terminal }) => shell === holder && terminal.textarea === active,
  );
  if (view?.terminal.buffer.active.type === 'alternate') return 'full_screen';
  if (typing()) return 'typing';
  if (view) {
    const { shell: id } = view;
    // The services follow the line of a pane's own two shells, and not that of a panel's.
    const followed = id === pane.shell?.id || id === pane.sharedShell?.id;
    const draft = followed
      ? (await workbench.client.call('shells.draft', { id })).draft
      : lastKey.midLineIn === active;
    return draft ? 'draft' : undefined;
  }
  const field = active instanceof HTMLInputElement || active instanceof HTMLTextAreaElement ? active : null;
  if (currentComposer(workbench)?.value || (field?.matches(':read-write') && field.value)) return 'draft';
  const foreign = field && !field.closest(paneSelector(pane));
  return foreign || active?.closest('.approval') ? 'elsewhere' : undefined;
}

/**
 * Calls `take` once for each `question`, as soon as the person is in `pane` and nothing is in the way. Gives any obstacle,
 * and the function that withdraws a question's offer, for when the person has taken the keyboard out of the field.
 */
export function useKeyboardOffer(
  pane: PaneState,
  question: number | undefined,
  take: () => void,
): [obstacle: Obstacle | undefined, withdraw: (question: number | undefined) => void] {
  const workbench = useWorkbench();
  const here = useUi(({ app, dialog }) => currentPane(app)?.id === pane.id && dialog === null);
  const [settled, setSettled] = useState<number>();
  const [obstacle, setObstacle] = useState<Obstacle>();
  const open = here && question !== undefined && question !== settled;

  const look = useEffectEvent(() => obstacleIn(workbench, pane));
  const accept = useEffectEvent(() => {
    setSettled(question);
    take();
  });
  useEffect(() => {
    let timer: number | undefined;
    let wanted = open;
    const offer = async (): Promise<void> => {
      const active = document.activeElement;
      const found = await look().catch(() => 'elsewhere' as const);
      if (!wanted) return;
      // The answer took a trip to the services, and the person may have moved on meanwhile.
      if (!found && !typing() && active === document.activeElement) return accept();
      setObstacle(found);
      timer = window.setTimeout(() => void offer(), LOOK_MS);
    };
    if (wanted) void offer();
    return () => {
      wanted = false;
      clearTimeout(timer);
      setObstacle(undefined);
    };
  }, [open, question]);
  return [obstacle, setSettled];
}
