// Who needs me? A terminal pane's status follows what its programs say, and long commands ending. What was only
// news is cleared once the person has seen it.
import type { PaneStatus } from '@shared/api/panes';
import type { Shell } from '../../terminal/shells/shell';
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

export class Statuses {
  readonly #panes: Panes;

  constructor(panes: Panes) {
    this.#panes = panes;
    panes.shellStarted.on(({ pane, shell }) => this.#follow(pane, shell));
  }

  /** The person has gone to the pane. A process that has exited stays marked. */
  noteSeen(pane: Pane): void {
    const { status } = pane.reported;
    if (status !== 'done' && status !== 'failed') return;
    if (pane.record.view === 'agent' || pane.shell?.running)
      this.#panes.setStatus(pane, 'idle', null, status);
  }

  #clear(pane: Pane, statuses: readonly PaneStatus[]): void {
    if (statuses.includes(pane.reported.status)) this.#panes.setStatus(pane, 'idle');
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
      if (report.status === 'done' && pane.reported.status !== 'working') return;
      this.#panes.setStatus(pane, report.status, report.message);
    };
    const follow = (report: Report): void => {
      pane.askingPermission = report.permission ?? false;
      this.#panes.setStatus(pane, report.status, report.message);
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
      if (!present() && pane.reported.status !== 'needs_input')
        hint({ status: 'needs_input', message: 'It rang the bell' });
    });

    shell.typed.on(() => {
      lastKey = performance.now();
      pane.seenResult = undefined;
      this.#clear(pane, speaksForItself ? ['done', 'failed'] : ['done', 'failed', 'needs_input']);
    });
    shell.stopped.on(() => (pane.askingPermission = false));
    shell.commands.finished.on(({ result }) => {
      pane.askingPermission = false;
      titled = undefined;
      this.#clear(pane, speaksForItself ? ['working', 'needs_input'] : ['working']);
      speaksForItself = false;
      const { exitCode, durationMs = 0 } = result ?? {};
      if (
        exitCode === undefined ||
        durationMs < LONG_COMMAND_MS ||
        present() ||
        pane.reported.status === 'needs_input'
      )
        return;
      // Not the command's text, which may hold a secret and would be shown outside Tandem.
      const took = `after ${Math.round(durationMs / 1000)} s`;
      if (exitCode === 0) this.#panes.setStatus(pane, 'done', `A command finished ${took}`);
      else this.#panes.setStatus(pane, 'failed', `A command failed with exit code ${exitCode} ${took}`);
    });
  }
}
