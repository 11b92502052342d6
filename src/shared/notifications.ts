// When a pane's status is announced, and in what words: on the desktop, in a browser and through the webhook alike.
import type { PaneStatus } from './api/panes';
import type { PaneId } from './ids';
import { panesOf } from './layout';
import type { Workspace } from './state';

export const HEADLINES: Partial<Record<PaneStatus, string>> = {
  needs_input: 'needs you',
  done: 'is done',
  failed: 'failed',
};
/** A program that flips its status in a loop gets no more than one notification on a screen in this time. */
const SCREEN_INTERVAL_MS = 3000;

interface Circumstances {
  /** The person wants this kind of notification for this pane. */
  wanted: boolean;
  /** The person is looking at the pane. */
  seen: boolean;
  /** The limit on how often they are told allows one more. */
  due: boolean;
}

/** `later` is for a sender that can wait. A question that the person has seen and walks away from is still news. */
export function whenToTell(
  status: PaneStatus,
  { wanted, seen, due }: Circumstances,
): 'now' | 'later' | 'never' {
  if (!wanted || !HEADLINES[status]) return 'never';
  if (seen) return status === 'needs_input' ? 'later' : 'never';
  return due ? 'now' : 'later';
}

/** Whether a page that shows this workspace shows the pane. */
export function isOnScreen(workspace: Workspace | undefined, pane: PaneId): boolean {
  const tab = workspace?.tabs.find(({ id }) => id === workspace.activeTab);
  return !!tab && (tab.zoomed ? tab.focused === pane : panesOf(tab.layout).includes(pane));
}

interface Shown {
  close(): void;
}

/** The notifications of the desktop or of a browser. A pane has at most one, which goes when its status changes. */
export class ScreenNotifications {
  readonly #known = new Map<PaneId, { status: PaneStatus; shown?: Shown; shownAt: number }>();

  constructor(private readonly clock: { now(): number }) {}

  /** If the status is news, calls `show`, which gives nothing when the system will not show it. */
  follow(
    { id, status }: { id: PaneId; status: PaneStatus },
    circumstances: Omit<Circumstances, 'due'>,
    show: (headline: string) => Shown | undefined,
  ): void {
    const before = this.#known.get(id);
    if (before?.status === status) return;
    this.withdraw(id);
    const [now, shownAt] = [this.clock.now(), before?.shownAt ?? -Infinity];
    const when = whenToTell(status, { ...circumstances, due: now - shownAt >= SCREEN_INTERVAL_MS });
    const shown = when === 'now' ? show(HEADLINES[status] ?? '') : undefined;
    this.#known.set(id, { status, shown, shownAt: shown ? now : shownAt });
  }

  withdraw(pane: PaneId): void {
    this.#known.get(pane)?.shown?.close();
  }

  forget(pane: PaneId): void {
    this.withdraw(pane);
    this.#known.delete(pane);
  }
}
