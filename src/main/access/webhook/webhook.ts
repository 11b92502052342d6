// Tells the person's phone when a pane needs them, is done or fails. News that cannot go at once waits for as long
// as it stays true, so that a limit or a lost connection never leaves an agent waiting unannounced.
import type { PaneStatus } from '@shared/api/panes';
import type { Delivery } from '@shared/api/webhook';
import { RequestError } from '@shared/errors';
import type { PaneId } from '@shared/ids';
import { isOnScreen, whenToTell } from '@shared/notifications';
import type { Signal } from '@shared/signal';
import type { SettingsFile } from '../../storage/settings/settings-file';
import type { Pane } from '../../workspace/panes/pane';
import type { Panes } from '../../workspace/panes/panes';
import type { Statuses } from '../../workspace/panes/statuses';
import type { Workspaces } from '../../workspace/panes/workspaces';
import { type Failure, publish, type Push } from './ntfy';
import { pushAbout, testPush } from './wording';

/** A program that flips its status in a loop buzzes a pocket no more often than this. It also spaces retries. */
export const PANE_INTERVAL_MS = 15_000;
/** Of all panes together. An ntfy server allows 12 a minute unless it is set otherwise. */
export const PUSHES_PER_MINUTE = 10;
const MINUTE_MS = 60_000;
/** Outlasts a change of network. */
export const ATTEMPTS = 4;
/** How often news that is waiting is looked at again. */
const RECHECK_MS = 1000;

interface Options {
  panes: Panes;
  statuses: Statuses;
  workspaces: Workspaces;
  settings: SettingsFile;
  changed: Signal;
  /** Where phones reach Tandem, while they can. */
  origin(): string | undefined;
  /** The person is in front of the window. There is none under `tandem serve`. */
  atDesk?: () => boolean;
  report(text: string): void;
}

interface News {
  status: PaneStatus;
  /** How many more times it may be tried. None once it has been told, or if it is not to be. */
  attempts: number;
}

export class Webhook {
  /** How the last push went, with the settings as they are now. */
  last: Delivery | null = null;

  readonly #known = new Map<PaneId, { news: News; triedAt: number }>();
  /** When each push of the last minute was tried. */
  #tried: number[] = [];
  #checking: NodeJS.Immediate | undefined;
  #recheck: NodeJS.Timeout | undefined;

  constructor(private readonly options: Options) {
    // Afterwards, because a change may be announced while a pane is between two tabs.
    options.changed.on(() => (this.#checking ??= setImmediate(() => this.#check())));
    options.panes.closed.on(({ id }) => this.#known.delete(id));
    let target = this.#target;
    options.settings.changed.on(() => {
      if (target !== this.#target) this.last = null;
      target = this.#target;
    });
  }

  async test(): Promise<Delivery> {
    if (!this.options.settings.values['webhook.url'])
      throw new RequestError(409, 'Set the webhook’s URL first.');
    return (await this.#send(testPush(this.options.origin()), true)).delivery;
  }

  get #target(): string {
    const { values } = this.options.settings;
    return `${values['webhook.url']}\n${values['webhook.token']}`;
  }

  #check(): void {
    this.#checking = undefined;
    clearTimeout(this.#recheck);
    const now = performance.now();
    this.#tried = this.#tried.filter((at) => now - at < MINUTE_MS);
    const { atDesk, panes, settings, statuses, workspaces } = this.options;
    // Those that have waited longest go first, so that a noisy pane cannot use up the others' share.
    const followed = panes.all
      .map((pane) => ({ pane, known: this.#follow(pane) }))
      .toSorted((a, b) => statuses.of(a.pane).sinceMs - statuses.of(b.pane).sinceMs);
    for (const { pane, known } of followed) {
      const { news } = known;
      if (news.attempts === 0) continue;
      const when = whenToTell(news.status, {
        wanted: !pane.record.private && Boolean(settings.values['webhook.url']),
        seen: isOnScreen(workspaces.active, pane.id) && !workspaces.activeMachine && atDesk?.() === true,
        due: now - known.triedAt >= PANE_INTERVAL_MS && this.#tried.length < PUSHES_PER_MINUTE,
      });
      if (when === 'never') news.attempts = 0;
      if (when !== 'now') continue;
      known.triedAt = now;
      this.#tried.push(now);
      const { name } = workspaces.locate(pane.id).workspace;
      void this.#tell(news, pushAbout(pane, news.status, name, this.options.origin()));
    }
    if (followed.some(({ known }) => known.news.attempts > 0))
      this.#recheck = setTimeout(() => this.#check(), RECHECK_MS).unref();
  }

  #follow(pane: Pane): { news: News; triedAt: number } {
    const { id } = pane;
    const { status } = this.options.statuses.of(pane);
    const before = this.#known.get(id);
    if (before?.news.status === status) return before;
    const known = {
      news: { status, attempts: this.options.statuses.isNews(pane) ? ATTEMPTS : 0 },
      triedAt: before?.triedAt ?? -Infinity,
    };
    this.#known.set(id, known);
    return known;
  }

  async #tell(news: News, push: Push): Promise<void> {
    const left = news.attempts - 1;
    news.attempts = 0;
    const { failure } = await this.#send(push, false);
    if (failure?.passing) news.attempts = left;
  }

  async #send(push: Push, test: boolean): Promise<{ delivery: Delivery; failure: Failure | undefined }> {
    const { settings, changed } = this.options;
    const target = this.#target;
    const failure = await publish(settings.values['webhook.url'], settings.values['webhook.token'], push);
    const delivery = { ms: Date.now(), test, failure: failure?.text ?? null, linked: Boolean(push.click) };
    if (target === this.#target) {
      if (failure && failure.text !== this.last?.failure)
        this.options.report(`The webhook failed: ${failure.text}`);
      this.last = delivery;
    }
    changed.emit();
    return { delivery, failure };
  }
}
