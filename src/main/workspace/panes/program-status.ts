// Makes a terminal pane's status follow its programs. One source decides at a time: a program's own reports, or else its
// agent's rules, or else notifications, bells and long commands ending.
import type { PaneStatus, StatusBasis } from '@shared/api/panes';
import type { Settings } from '@shared/settings/schema';
import type { Shell } from '../../terminal/shells/shell';
import type { Pane } from './pane';
import {
  parseKittyNotification,
  parseOsc777,
  parseOsc9,
  parseProgramStatus,
  PROGRAM_STATUS,
  type Report,
} from './reports';
import { RuleFollower } from './rule-follower';
import type { Statuses } from './statuses';

/** A person has usually looked away from a command that takes this long. */
const LONG_COMMAND_MS = 10_000;
/** A bell or an ending this soon after a key is the answer to it, and the person is there. */
const PRESENT_MS = 2000;

/** Gives what to call when the pane's agent has been recognised. */
export function followPrograms(
  statuses: Statuses,
  pane: Pane,
  shell: Shell,
  settings: () => Settings,
): () => void {
  const { screen } = shell.output;
  let reports = false;
  const rules = new RuleFollower(statuses, pane, shell, settings, () => reports);
  /** Bells and notifications would only blur what the running program says of itself. */
  const speaksForItself = (): boolean => reports || rules.deciding;
  // A durable shell's agent is in a turn from before the restart, and does not say so again.
  if (shell.durability?.late === true && pane.agent !== null && statuses.isInTurn(pane)) rules.resume();
  let lastKey = -Infinity;
  const present = (): boolean => performance.now() - lastKey < PRESENT_MS;
  const hint = (report: Report | undefined, source: StatusBasis['source'] = 'notification'): void => {
    if (!report || speaksForItself()) return;
    // Programs also clear a progress bar that they never showed.
    if (report.status === 'done' && statuses.reported(pane).status !== 'working') return;
    statuses.set(pane, report.status, report.message, { basis: { source } });
  };
  const clear = (these: readonly PaneStatus[]): void => {
    if (these.includes(statuses.reported(pane).status)) statuses.set(pane, 'idle');
  };

  screen.onOsc(PROGRAM_STATUS, (data) => {
    if (data.startsWith('?')) return screen.reply(`\x1b]${PROGRAM_STATUS};?\x1b\\`);
    const report = parseProgramStatus(data);
    if (!report) return;
    reports = !data.includes('state=clear');
    rules.reset();
    statuses.noteAskingPermission(pane, report.permission ?? false);
    statuses.set(pane, report.status, report.message, { basis: { source: 'report' } });
  });
  screen.onOsc(9, (data) => hint(parseOsc9(data)));
  screen.onOsc(99, (data) => hint(parseKittyNotification(data)));
  screen.onOsc(777, (data) => hint(parseOsc777(data)));
  screen.onBell(() => {
    if (!present() && statuses.reported(pane).status !== 'needs_input')
      hint({ status: 'needs_input', message: 'It rang the bell' }, 'bell');
  });

  shell.typed.on(() => {
    lastKey = performance.now();
    statuses.noteTyped(pane);
    clear(speaksForItself() ? ['done', 'failed'] : ['done', 'failed', 'needs_input']);
  });
  shell.exited.on(() => statuses.noteAskingPermission(pane, false));
  if (!shell.durability?.late) statuses.noteAskingPermission(pane, false);
  shell.commands.finished.on(({ result }) => {
    statuses.noteAskingPermission(pane, false);
    clear(speaksForItself() ? ['working', 'needs_input'] : ['working']);
    reports = false;
    rules.reset();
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
    const details = { basis: { source: 'command' } } as const;
    if (exitCode === 0) statuses.set(pane, 'done', `A command finished ${took}`, details);
    else statuses.set(pane, 'failed', `A command failed with exit code ${exitCode} ${took}`, details);
  });
  return () => rules.stir();
}
