// Each pane's status. A terminal's follows what its programs say, and long commands ending; a result is cleared once
// the person has seen it. A question that waits for the person overrides whatever was reported.
import type { Approval } from '@shared/api/approvals';
import type { PaneStatus } from '@shared/api/panes';
import { Signal } from '@shared/signal';
import type { Sharing } from '../../terminal/sharing/sharing';
import type { Shell } from '../../terminal/shells/shell';
import type { Claims } from './claim';
import type { Pane } from './pane';
import type { Panes } from './panes';
import {
  parseKittyNotification,
  parseOsc777,
  parseOsc9,
  parseProgramStatus,
  parseTitle,
  PROGRAM_STATUS,
  type Report,
} from './reports';

/** A person has usually looked away from a command that takes this long. */
const LONG_COMMAND_MS = 10_000;
/** A bell or an ending this soon after a key is the answer to it, and the person is there. */
const PRESENT_MS = 2000;

const START_QUESTION = 'It asks you to sign in or to trust the folder';
const KEPT_WAITING = {
  draft: 'The agent is waiting for you to run or clear what you typed',
  take_over: 'The agent is waiting for you to hand the shell back',
};

export interface Status {
  readonly status: PaneStatus;
  readonly message: string | null;
  readonly sinceMs: number;
  /** The result that this idle status replaced when the person looked. Agents may still be waiting for that result. */
  readonly seen?: 'done' | 'failed' | undefined;
}

export interface StatusesOptions {
  panes: Panes;
  claims: Claims;
  approvals: { of(pane: Pane): readonly Approval[] };
  changed: Signal;
}

function needOf(sharing: Sharing | undefined): Status | undefined {
  if (!sharing) return undefined;
  const { secret, agentKeptWaiting } = sharing.state;
  const message = secret
    ? `${secret.program} is waiting for a password`
    : agentKeptWaiting && KEPT_WAITING[agentKeptWaiting];
  return message ? { status: 'needs_input', message, sinceMs: sharing.changedMs } : undefined;
}

export class Statuses {
  /** A pane has reported another status. */
  readonly moved = new Signal<{ pane: Pane; status: PaneStatus }>();
  readonly #reported = new WeakMap<Pane, Status>();
  readonly #askingPermission = new WeakMap<Pane, boolean>();

  constructor(private readonly options: StatusesOptions) {
    options.panes.shellStarted.on(({ pane, shell }) => this.#follow(pane, shell));
  }

  of(pane: Pane): Status {
    const { approvals, claims } = this.options;
    const [approval] = approvals.of(pane);
    if (approval) return { status: 'needs_input', message: approval.summary, sinceMs: approval.asked_ms };
    return (
      needOf(claims.findSharing(pane.sharedShell)) ??
      needOf(claims.findSharing(pane.shell)) ??
      this.reported(pane)
    );
  }

  /** The last status that was set, whether or not a question overrides it. */
  reported(pane: Pane): Status {
    return this.#reported.get(pane) ?? { status: 'idle', message: null, sinceMs: 0 };
  }

  set(pane: Pane, status: PaneStatus, message: string | null = null, seen?: Status['seen']): void {
    const before = this.reported(pane);
    if (before.status === status && before.message === message) return;
    const sinceMs = before.status === status ? before.sinceMs : Date.now();
    this.#reported.set(pane, { status, message, sinceMs, seen });
    if (before.status !== status) this.moved.emit({ pane, status });
    this.options.changed.emit();
  }

  /** The pane's program says that it is asking for a permission, which only the person may give. */
  isAskingPermission(pane: Pane): boolean {
    return this.#askingPermission.get(pane) ?? false;
  }

  /** The pane's agent has begun or stopped asking about trust or a login. */
  noteStartQuestion(pane: Pane, asking: boolean): void {
    if (asking) this.set(pane, 'needs_input', START_QUESTION);
    else if (this.reported(pane).message === START_QUESTION) this.set(pane, 'idle');
    // Unless the agent has gone straight on to a question that it reported itself.
    if (asking || this.reported(pane).status !== 'needs_input') this.#askingPermission.set(pane, asking);
  }

  /** The person has gone to the pane. A process that has exited stays marked. */
  noteSeen(pane: Pane): void {
    const { status } = this.reported(pane);
    if (status !== 'done' && status !== 'failed') return;
    if (pane.record.view === 'agent' || pane.shell?.running) this.set(pane, 'idle', null, status);
  }

  #clear(pane: Pane, statuses: readonly PaneStatus[]): void {
    if (statuses.includes(this.reported(pane).status)) this.set(pane, 'idle');
  }

  #follow(pane: Pane, shell: Shell): void {
    const { screen } = shell.output;
    /** The running program reports its own state, which its bells and notifications would only blur. */
    let speaksForItself = false;
    let titled: PaneStatus | undefined;
    let lastKey = -Infinity;
    const present = (): boolean => performance.now() - lastKey < PRESENT_MS;
    const hint = (report: Report | undefined): void => {
      if (!report || speaksForItself) return;
      // Programs also clear a progress bar that they never showed.
      if (report.status === 'done' && this.reported(pane).status !== 'working') return;
      this.set(pane, report.status, report.message);
    };
    const follow = (report: Report): void => {
      this.#askingPermission.set(pane, report.permission ?? false);
      this.set(pane, report.status, report.message);
    };

    screen.onOsc(PROGRAM_STATUS, (data) => {
      if (data.startsWith('?')) return screen.reply(`\x1b]${PROGRAM_STATUS};?\x1b\\`);
      const report = parseProgramStatus(data);
      if (!report) return;
      speaksForItself = !data.includes('state=clear');
      follow(report);
    });
    screen.onTitle((title) => {
      const report = parseTitle(title);
      // A program that has reported by OSC 7501 has said more than its title can.
      if (!report || report.status === titled || (speaksForItself && !titled)) return;
      const finished = report.status === 'idle' && titled !== undefined;
      speaksForItself = true;
      titled = report.status;
      follow(finished ? { ...report, status: 'done' } : report);
    });
    screen.onOsc(9, (data) => hint(parseOsc9(data)));
    screen.onOsc(99, (data) => hint(parseKittyNotification(data)));
    screen.onOsc(777, (data) => hint(parseOsc777(data)));
    screen.onBell(() => {
      if (!present() && this.reported(pane).status !== 'needs_input')
        hint({ status: 'needs_input', message: 'It rang the bell' });
    });

    shell.typed.on(() => {
      lastKey = performance.now();
      this.#reported.set(pane, { ...this.reported(pane), seen: undefined });
      this.#clear(pane, speaksForItself ? ['done', 'failed'] : ['done', 'failed', 'needs_input']);
    });
    shell.stopped.on(() => this.#askingPermission.delete(pane));
    shell.commands.finished.on(({ result }) => {
      this.#askingPermission.delete(pane);
      titled = undefined;
      this.#clear(pane, speaksForItself ? ['working', 'needs_input'] : ['working']);
      speaksForItself = false;
      const { exitCode, durationMs = 0 } = result ?? {};
      if (
        exitCode === undefined ||
        durationMs < LONG_COMMAND_MS ||
        present() ||
        this.reported(pane).status === 'needs_input'
      )
        return;
      // Not the command's text, which may hold a secret and would be shown outside Tandem.
      const took = `after ${Math.round(durationMs / 1000)} s`;
      if (exitCode === 0) this.set(pane, 'done', `A command finished ${took}`);
      else this.set(pane, 'failed', `A command failed with exit code ${exitCode} ${took}`);
    });
  }
}
