// What a command that has gone quiet is doing. A question needs evidence that something waits for the terminal, from
// the system where it tells, and otherwise from the terminal's mode and the screen. A doubtful case is still running.
import type { Foreground } from '@system/processes/inspect';
import type { Sight } from '@system/processes/sight';
import { isBareShell } from '@system/programs';
import type { Shell } from './shell';

/** `lost`: it is a shell's prompt, but not one that prints our marks. */
export type AwaitedInput = 'secret' | 'input' | 'lost';

/** What the terminal was started with. A program's prompts are questions, where an unmarked shell's are not. */
export type Occupant = 'shell' | 'program';

export interface Diagnosis {
  wanting: AwaitedInput | undefined;
  /** The line that the cursor is on. */
  prompt: string;
  foreground: Foreground | undefined;
}

export interface Observation extends Sight {
  prompt: string;
  /** The last rows that have text, down to the cursor's. */
  above: string[];
  /** What the alternate screen has on it, if a program has switched to that. */
  fullScreen: 'drawn' | 'blank' | undefined;
  /** A line editor has asked for bracketed pastes, which it does only while it reads. */
  editing: boolean;
  /** A shell that is not the one Tandem started has the terminal. */
  otherShell: boolean;
  quietMs: number;
}

const ASKS_FOR_SECRET =
  /(pass(word|phrase|code|wort)|\bpin\b|\bsecret\b|\btoken\b|\botp\b|\bapi[ _-]?key\b|(verification|one-time) code|mot de passe|contraseña|senha|пароль|密码|密碼|パスワード|암호|비밀번호).{0,200}[:：?>]\s*[*•●]*$/i;
const LOOKS_LIKE_PROMPT = /([>:?$#%\])：？❯›»➜λ]|^\.\.\.)$/;
const ASKS_IN_WORDS =
  /[?？](\s.{0,40})?$|\by(es)? ?\/ ?no?\b|^\W*(please )?(enter|type|choose|select) (a|an|the|your|one)\b|\b(press|hit) (enter|return|any key|a key)\b/i;
/** A remark in brackets, which ends many a status line, and a prompt only when it is all of it, as in `(gdb)`. */
const ENDS_IN_ASIDE = /\S.* (\([^()]*\)|\[[^[\]]*\])$/;
/** A share done, a count, a bar, a rate, a spinner or trailing dots. */
const PROGRESS =
  /\d\s?%|\d\s*(\/|of)\s*\d|[#=█▓▒░━]{3}|\d\s?[kMG]i?B\b|\bETA\b|[\u2800-\u28ff]|\S\s?(\.{3,}|…)$/i;
/** A row of a list that is chosen from with the arrow keys. */
const MENU_ROW = /^[\s│|]*[❯›▸▶➜●○◉◯◻◼] \S/;
const MENU_ROWS = 12;
const STATUS_ROWS = 6;
/** These pass the terminal on to something elsewhere, and read it whatever that is doing. */
const RELAYS = new Set(
  'ssh mosh-client et telnet docker podman nerdctl kubectl oc lxc incus adb nc ncat socat sudo doas su'.split(
    ' ',
  ),
);
/** A question is left alone this long before it is believed: a busy program's half line can end the same way. */
const DOUBTFUL_MS = 400;
/** A half line with nothing of a question about it needs this long. */
const SHAPELESS_MS = 1400;

/** Whether the words at the cursor, or those just above it, ask something. */
export function readsAsQuestion({ prompt, above }: Observation): boolean {
  const line = above.at(-1) ?? '';
  return ASKS_IN_WORDS.test(line) || /[:：]$/.test(prompt);
}

function judge(observed: Observation): AwaitedInput | undefined {
  const { prompt, fullScreen, wait, mode, otherShell, quietMs } = observed;
  if (wait === 'no') return undefined;
  if (fullScreen) return fullScreen === 'drawn' || quietMs >= SHAPELESS_MS ? 'input' : undefined;
  if (mode && !mode.echo && mode.canonical && !isProgress(prompt)) return 'secret';
  // fish, PowerShell and anything behind ssh read a password in raw mode, so there only the words tell.
  if (!mode?.echo && ASKS_FOR_SECRET.test(prompt)) return 'secret';
  if (otherShell && prompt !== '') return 'lost';
  return quietMs >= patienceMs(observed) ? 'input' : undefined;
}

const isProgress = (line: string): boolean =>
  PROGRESS.test(line) && !ASKS_IN_WORDS.test(line) && !ASKS_FOR_SECRET.test(line);

/** How long it must stay quiet before it counts as a question. */
function patienceMs(observed: Observation): number {
  const { prompt, above, wait, mode, working, editing, foreground } = observed;
  if (wait === 'reading') return 0;
  const relayed = observed.relays || RELAYS.has(foreground?.name ?? '');
  const shaped = LOOKS_LIKE_PROMPT.test(prompt) && !isProgress(prompt);
  // A program that has taken the keys one by one, and waits for them, is showing a menu or the like.
  if (mode?.canonical === false && !relayed) {
    if (shaped) return 0;
    if (working || (wait === 'maybe' && isProgress(prompt))) return Infinity;
    // A test runner that watches files takes keys while it works, and redraws its counts every second.
    return prompt === '' && above.slice(-STATUS_ROWS).some(isProgress) ? SHAPELESS_MS : DOUBTFUL_MS;
  }
  if ((shaped && !ENDS_IN_ASIDE.test(prompt)) || editing || ASKS_IN_WORDS.test(above.at(-1) ?? ''))
    return DOUBTFUL_MS;
  if (relayed || !mode)
    return above.some((row) => MENU_ROW.test(row)) && above.some((row) => row.includes('?'))
      ? DOUBTFUL_MS
      : Infinity;
  // A dev server also listens for lines, but leaves the cursor on an empty one.
  if (wait !== 'polling' || working) return Infinity;
  return (prompt === '' ? /[:：]$/.test(above.at(-1) ?? '') : !isProgress(prompt)) ? SHAPELESS_MS : Infinity;
}

/** Whether this is the shell that Tandem started, or a fork of it. A wrapper script has its arguments after its own. */
export function isOwnShell({ integration }: Shell, { argv }: Foreground): boolean {
  return integration !== undefined && argv.join(' ').endsWith(` ${integration.args.join(' ')}`);
}

function isOtherShell(shell: Shell, occupant: Occupant, foreground: Foreground | undefined): boolean {
  if (occupant === 'program') return foreground !== undefined && isBareShell(foreground);
  if (!shell.integration) return !foreground || foreground.pid === shell.pid || isBareShell(foreground);
  return foreground !== undefined && isBareShell(foreground) && !isOwnShell(shell, foreground);
}

/** Nothing if the shell has ended meanwhile. */
export async function observe(
  shell: Shell,
  occupant: Occupant,
  quietMs: number,
): Promise<Observation | undefined> {
  const sight = await shell.look(quietMs);
  if (!shell.running) return undefined;
  const { screen } = shell.output;
  const { alternate, lines, cursor } = screen.text();
  return {
    ...sight,
    prompt: screen.cursorLine(),
    above: lines
      .slice(0, cursor.row + 1)
      .filter(Boolean)
      .slice(-MENU_ROWS),
    fullScreen: alternate ? (lines.some(Boolean) ? 'drawn' : 'blank') : undefined,
    editing: screen.modes.bracketedPaste,
    otherShell: isOtherShell(shell, occupant, sight.foreground),
    quietMs,
  };
}

/** Of a shell that is still reading its start-up files: what those ask for, which a person or an agent can answer. */
export function startUpQuestion(observed: Observation): AwaitedInput | undefined {
  const wanting = observed.fullScreen || observed.otherShell ? undefined : judge(observed);
  return wanting === 'secret' || readsAsQuestion(observed) ? wanting : undefined;
}

/** For a command whose output never stops, as beside a noisy job, or when it redraws its question. */
export async function diagnoseAmidOutput(shell: Shell, occupant: Occupant): Promise<Diagnosis | undefined> {
  const observed = await observe(shell, occupant, DOUBTFUL_MS);
  const sure =
    observed?.wait === 'reading' || (observed?.wait === 'polling' && ASKS_IN_WORDS.test(observed.prompt));
  return sure
    ? { wanting: judge(observed), prompt: observed.prompt, foreground: observed.foreground }
    : undefined;
}

export async function diagnose(shell: Shell, occupant: Occupant, quietMs: number): Promise<Diagnosis> {
  const observed = await observe(shell, occupant, quietMs);
  // Anything else that holds up such a shell is about to be replaced, and must not be typed into.
  const wanting = observed && (shell.onTrial ? startUpQuestion(observed) : judge(observed));
  return { wanting, prompt: observed?.prompt ?? '', foreground: observed?.foreground };
}
