// Which agents may act with the person's identity on which hosts and clusters. "Allow" covers one shell or job, and
// "Always" a pane and a connection.
import type { ConsentSummary } from '@shared/api/connections';
import { needsConsent, type Remote } from '@shared/connection';
import { RequestError } from '@shared/errors';
import { type PaneId, ShellId } from '@shared/ids';
import type { Signal } from '@shared/signal';
import type { ConsentStore } from '../storage/database/consent-store';
import type { Approvals } from '../workspace/approvals/approvals';
import type { Jobs } from '../workspace/jobs/jobs';
import type { Panes } from '../workspace/panes/panes';
import type { Tracker } from '../workspace/panes/tracker';
import { ObservedMap } from './observed-map';
import type { Rights } from './rights';

export interface ConsentOptions {
  store: ConsentStore;
  panes: Panes;
  tracker: Tracker;
  jobs: Jobs;
  approvals: Approvals;
  rights: Rights;
  changed: Signal;
}

export interface Use {
  /** The agent's own pane. */
  pane: PaneId;
  remote: Remote | undefined;
  /** The id of the shell or job, which may not exist yet. */
  subject: string;
}

export interface Purpose {
  /** What the agent wants, as the person is shown it. */
  detail: string;
  /** The call starts or joins something, and so asks again after a refusal. Any other is refused at once. */
  asksAgain: boolean;
  /** Withdraws the question. Without it, the question outlasts the call, since a tool call soon times out. */
  signal?: AbortSignal;
}

/** What the person has allowed one pane's agent on one connection. */
interface Given {
  pane: PaneId;
  connection: string;
  always: boolean;
  /** The person's last word was a refusal. */
  refused: boolean;
  /** Oldest first. */
  subjects: readonly string[];
}

interface Question {
  key: string;
  answered: Promise<void>;
  moot: AbortController;
}

/** More shells and jobs than a pane keeps. */
const SUBJECTS_KEPT = 200;

const keyOf = (pane: PaneId, connection: string): string => `${pane} ${connection}`;

export class Consent {
  /** Silence for this long is a refusal. */
  patienceMs = 120_000;
  readonly #given = new ObservedMap<string, Given>([]);
  /** Those that await an answer, by pane, connection and subject. */
  readonly #questions = new Map<string, Question>();

  constructor(private readonly options: ConsentOptions) {
    for (const { pane, connection } of options.store.all()) this.#update(pane, connection, { always: true });
    options.rights.follow(this.#given.changed);
    this.#given.changed.on(() => options.changed.emit());
    options.panes.deleted.on((ids) => {
      for (const given of this.#given.values.filter(({ pane }) => ids.includes(pane))) {
        if (given.always) options.store.set(given, false);
        this.#given.delete(keyOf(given.pane, given.connection));
      }
    });
  }

  /** Those that are in force. */
  get all(): ConsentSummary[] {
    const { panes } = this.options;
    return this.#given.values.flatMap(({ pane, connection, always, subjects }) => {
      const open = panes.find(pane);
      const jobs = open && this.options.jobs.of(open);
      const exists = (id: string): boolean =>
        panes.findShell(ShellId.parse(id)) !== undefined || (jobs ?? []).some(({ key }) => key === id);
      return jobs && (always || subjects.some(exists)) ? [{ block_id: pane, connection, always }] : [];
    });
  }

  /** Throws unless the person has consented. */
  check(use: Use): void {
    if (!this.allows(use))
      throw new RequestError(403, `The person has not allowed this agent to use ${use.remote?.name}.`);
  }

  /** Returns once the person has consented, asking them if need be. */
  async require(use: Use, purpose: Purpose): Promise<void> {
    const { pane, remote, subject } = use;
    if (!remote || this.allows(use)) return;
    const key = keyOf(pane, remote.name);
    const asked = this.#questions.get(`${key} ${subject}`);
    if (asked) await asked.answered;
    else if (purpose.asksAgain || !this.#given.get(key)?.refused)
      await this.#ask(pane, remote.name, subject, purpose);
    this.check(use);
  }

  /** Moves a consent from the provisional id that it was asked under to the id of the job or pane that started. */
  rename({ pane, remote, subject }: Use, id: string): void {
    const given = remote && this.#given.get(keyOf(pane, remote.name));
    const subjects = given?.subjects.map((each) => (each === subject ? id : each));
    if (given) this.#update(pane, given.connection, { subjects });
  }

  revoke(pane: PaneId, connection: string): void {
    if (!this.all.some((given) => given.block_id === pane && given.connection === connection))
      throw new RequestError(404, `That pane's agent has no consent to use ${connection}.`);
    this.options.store.set({ pane, connection }, false);
    this.#update(pane, connection, { always: false, refused: true, subjects: [] });
  }

  allows({ pane, remote, subject }: Use): boolean {
    if (!needsConsent(remote)) return true;
    const given = this.#given.get(keyOf(pane, remote.name));
    return given !== undefined && (given.always || given.subjects.includes(subject));
  }

  #update(pane: PaneId, connection: string, changes: Partial<Given>): void {
    const key = keyOf(pane, connection);
    const nothing = { pane, connection, always: false, refused: false, subjects: [] };
    this.#given.set(key, { ...nothing, ...this.#given.get(key), ...changes });
  }

  #ask(id: PaneId, connection: string, subject: string, { detail, signal }: Purpose): Promise<void> {
    const { panes, approvals, store } = this.options;
    const key = keyOf(id, connection);
    const pane = panes.get(id);
    const moot = new AbortController();
    let silent = false;
    const timer = setTimeout(() => {
      silent = true;
      moot.abort();
    }, this.patienceMs);
    const request = {
      kind: 'connection',
      summary: `Let “${this.options.tracker.titleOf(pane)}” act as you on ${connection}?`,
      detail: `${detail}\nIt could do all that you can there, and Tandem's guards do not reach that far.`,
      always: `This pane on ${connection}`,
    } as const;
    const withdrawn = AbortSignal.any([moot.signal, ...(signal ? [signal] : [])]);
    const answered = approvals.ask(pane, request, withdrawn).then((verdict) => {
      clearTimeout(timer);
      this.#questions.delete(`${key} ${subject}`);
      if (silent)
        throw new RequestError(403, `The person did not answer whether this agent may use ${connection}.`);
      if (!verdict) return;
      const changes: Partial<Given> = { refused: !verdict.allow };
      if (verdict.always) {
        changes.always = true;
        store.set({ pane: id, connection }, true);
        for (const other of this.#questions.values()) if (other.key === key) other.moot.abort();
      } else if (verdict.allow)
        changes.subjects = [...(this.#given.get(key)?.subjects ?? []), subject].slice(-SUBJECTS_KEPT);
      this.#update(id, connection, changes);
    });
    this.#questions.set(`${key} ${subject}`, { key, answered, moot });
    return answered;
  }
}
