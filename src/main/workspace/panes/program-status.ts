// Makes a terminal pane's status follow what its programs say, and long commands ending.
import type { PaneStatus } from '@shared/api/panes';
import type { Shell } from '../../terminal/shells/shell';
import type { Pane } from './pane';
import {
  parseKittyNotification,
  parseOsc777,
  parseOsc9,
  parseProgramStatus,
  parseTitle,
  PROGRAM_STATUS,
  type Report,
} from './reports';
import type { Statuses } from './statuses';

/** A person has usually looked away from a command that takes this long. */
const LONG_COMMAND_MS = 10_000;
/** A bell or an ending this soon after a key is the answer to it, and the person is there. */
const PRESENT_MS = 2000;

export function followPrograms(statuses: Statuses, pane: Pane, shell: Shell): void {
  const { screen } = shell.output;
  /** A durable shell's agent is in a turn from before the restart, and does not say so again. */
  const resumed = shell.durability?.late === true && pane.hasAgent && statuses.isInTurn(pane);
  /** The running program reports its own state, which its bells and notifications would only blur. */
  let speaksForItself = resumed;
  let titled = resumed ? statuses.reported(pane).status : undefined;
  let lastKey = -Infinity;
  const present = (): boolean => performance.now() - lastKey < PRESENT_MS;
  const hint = (report: Report | undefined): void => {
    if (!report || speaksForItself) return;
    // Programs also clear a progress bar that they never showed.
    if (report.status === 'done' && statuses.reported(pane).status !== 'working') return;
    statuses.set(pane, report.status, report.message);
  };
  const follow = (report: Report): void => {
    statuses.noteAskingPermission(pane, report.permission ?? false);
    statuses.set(pane, report.status, report.message);
  };
  const clear = (these: readonly PaneStatus[]): void => {
    if (these.includes(statuses.reported(pane).status)) statuses.set(pane, 'idle');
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
    if (!present() && statuses.reported(pane).status !== 'needs_input')
      hint({ status: 'needs_input', message: 'It rang the bell' });
  });

  shell.typed.on(() => {
    lastKey = performance.now();
    statuses.noteTyped(pane);
    clear(speaksForItself ? ['done', 'failed'] : ['done', 'failed', 'needs_input']);
  });
  shell.exited.on(() => statuses.noteAskingPermission(pane, false));
  if (!shell.durability?.late) statuses.noteAskingPermission(pane, false);
  shell.commands.finished.on(({ result }) => {
    statuses.noteAskingPermission(pane, false);
    titled = undefined;
    clear(speaksForItself ? ['working', 'needs_input'] : ['working']);
    speaksForItself = false;
    const { exitCode, durationMs = 0 } = result ?? {};
    if (
      exitCode === undefined ||
      durationMs < LONG_COMMAND_MS ||
      present() ||
      statuses.reported(pane).status === 'needs_input'
    )
      return;
    // Not the command's text, which may hold a secret and would be shown outside Tandem.
    const took = `after ${Math.round(durationMs / 1000)} s`;
    if (exitCode === 0) statuses.set(pane, 'done', `A command finished ${took}`);
    else statuses.set(pane, 'failed', `A command failed with exit code ${exitCode} ${took}`);
  });
}
