// Which agents may act with the person's identity on which hosts and clusters. "Allow" covers one shell or job, and
// "Always" a pane and a connection.
import type { ConsentSummary } from '@shared/api/connections';
import { needsConsent, type Remote } from '@shared/connection';
import { RequestError } from '@shared/errors';
import { type PaneId, ShellId } from '@shared/ids';
import type { Signal } from '@shared/signal';
import type { ConsentStore } from '../storage/database/consent-store';
import type { Approvals } from '../workspace/approvals/approvals';
import type { Panes } from '../workspace/panes/panes';

export interface ConsentOptions {
  store: ConsentStore;
  panes: Panes;
  approvals: Approvals;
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

interface Standing {
  pane: PaneId;
  connection: string;
  always: boolean;
  refused: boolean;
  /** Oldest first. */
  subjects: string[];
  questions: Map<string, { answered: Promise<void>; moot: AbortController }>;
}

/** More shells and jobs than a pane keeps. */
const SUBJECTS_KEPT = 200;

export class Consent {
  /** Silence for this long is a refusal. */
  patienceMs = 120_000;
  readonly #options: ConsentOptions;
  readonly #standings = new Map<string, Standing>();

  constructor(options: ConsentOptions) {
    this.#options = options;
    for (const { pane, connection } of options.store.all()) this.#standing(pane, connection).always = true;
    options.panes.deleted.on((ids) => {
      for (const [key, standing] of this.#standings) {
        if (!ids.includes(standing.pane)) continue;
        if (standing.always) options.store.set(standing, false);
        this.#standings.delete(key);
      }
    });
  }

  /** Those that are in force. */
  get all(): ConsentSummary[] {
    const { panes } = this.#options;
    return [...this.#standings.values()].flatMap(({ pane, connection, always, subjects }) => {
      const jobs = panes.find(pane)?.jobs;
      const exists = (id: string): boolean =>
        panes.findShell(ShellId.parse(id)) !== undefined || (jobs ?? []).some(({ key }) => key === id);
      return jobs && (always || subjects.some(exists)) ? [{ block_id: pane, connection, always }] : [];
    });
  }

  refusal({ pane, remote, subject }: Use): RequestError | undefined {
    if (!needsConsent(remote)) return undefined;
    const standing = this.#standings.get(`${pane} ${remote.name}`);
    if (standing?.always || standing?.subjects.includes(subject)) return undefined;
    return new RequestError(403, `The person has not allowed this agent to use ${remote.name}.`);
  }

  /** Returns once the person has consented, asking them if need be. */
  async require(use: Use, purpose: Purpose): Promise<void> {
    if (!use.remote || !this.refusal(use)) return;
    const standing = this.#standing(use.pane, use.remote.name);
    if (purpose.asksAgain || !standing.refused || standing.questions.has(use.subject))
      await this.#ask(standing, use.subject, purpose);
    const refusal = this.refusal(use);
    if (refusal) throw refusal;
  }

  /** What was allowed under one id has come into being under another. */
  rename({ pane, remote, subject }: Use, id: string): void {
    const subjects = this.#standings.get(`${pane} ${remote?.name}`)?.subjects;
    if (subjects?.includes(subject)) subjects[subjects.indexOf(subject)] = id;
    this.#options.changed.emit();
  }

  revoke(pane: PaneId, connection: string): void {
    if (!this.all.some((given) => given.block_id === pane && given.connection === connection))
      throw new RequestError(404, `That pane's agent has no consent to use ${connection}.`);
    const standing = Object.assign(this.#standing(pane, connection), {
      always: false,
      refused: true,
      subjects: [],
    });
    this.#options.store.set(standing, false);
    this.#options.changed.emit();
  }

  #standing(pane: PaneId, connection: string): Standing {
    const key = `${pane} ${connection}`;
    const standing = this.#standings.get(key) ?? {
      pane,
      connection,
      always: false,
      refused: false,
      subjects: [],
      questions: new Map(),
    };
    this.#standings.set(key, standing);
    return standing;
  }

  #ask(standing: Standing, subject: string, { detail, signal }: Purpose): Promise<void> {
    const known = standing.questions.get(subject);
    if (known) return known.answered;
    const { panes, approvals, store, changed } = this.#options;
    const { connection } = standing;
    const pane = panes.get(standing.pane);
    const moot = new AbortController();
    let silent = false;
    const timer = setTimeout(() => {
      silent = true;
      moot.abort();
    }, this.patienceMs);
    const request = {
      kind: 'connection',
      summary: `Let “${pane.title}” act as you on ${connection}?`,
      detail: `${detail}\nIt could do all that you can there, and Tandem's guards do not reach that far.`,
      always: `This pane on ${connection}`,
    } as const;
    const withdrawn = AbortSignal.any([moot.signal, ...(signal ? [signal] : [])]);
    const answered = approvals.ask(pane, request, withdrawn).then((verdict) => {
      clearTimeout(timer);
      standing.questions.delete(subject);
      if (silent)
        throw new RequestError(403, `The person did not answer whether this agent may use ${connection}.`);
      if (!verdict) return;
      standing.refused = !verdict.allow;
      if (verdict.always) {
        standing.always = true;
        store.set(standing, true);
        for (const other of standing.questions.values()) other.moot.abort();
      } else if (verdict.allow) standing.subjects = [...standing.subjects, subject].slice(-SUBJECTS_KEPT);
      changed.emit();
    });
    standing.questions.set(subject, { answered, moot });
    return answered;
  }
}
