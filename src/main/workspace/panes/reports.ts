// The escape sequences by which programs say how they are doing. Each parser takes what follows the OSC's number.
import type { PaneStatus } from '@shared/api/panes';

export interface Report {
  status: PaneStatus;
  message: string | null;
  /** What it needs is permission to do something. */
  permission?: boolean;
}

export const PROGRAM_STATUS = 7501;
/** A message is one line of a tooltip or a notification. */
const MESSAGE_CHARS = 300;

const PROGRAM_STATES = new Map<string, PaneStatus>([
  ['idle', 'idle'],
  ['clear', 'idle'],
  ['working', 'working'],
  ['blocked', 'needs_input'],
  ['done', 'done'],
  ['error', 'failed'],
]);
const PROGRESS_STATES = new Map<string, PaneStatus>([
  ['0', 'done'],
  ['1', 'working'],
  ['2', 'failed'],
  ['3', 'working'],
]);

function report(status: PaneStatus | undefined, text = ''): Report | undefined {
  const message = text
    .slice(0, MESSAGE_CHARS)
    .replaceAll(/[\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu, ' ')
    .trim();
  return status && { status, message: message || null };
}

const fromBase64 = (text = ''): string => Buffer.from(text, 'base64').toString();

function pairsOf(text: string): Map<string, string> {
  return new Map([...text.matchAll(/(?:^|:)(\w+)=([^:]*)/g)].map(([, key = '', value = '']) => [key, value]));
}

/** OSC 7501. A report with an id is about one task within the program, and the pane follows the whole. */
export function parseProgramStatus(data: string): Report | undefined {
  const pairs = pairsOf(data);
  const whole = report(PROGRAM_STATES.get(pairs.get('state') ?? ''), fromBase64(pairs.get('msg')));
  if (!whole || pairs.has('id')) return undefined;
  return { ...whole, permission: whole.status === 'needs_input' && pairs.get('kind') === 'permission' };
}

/** An OSC 7501 report that Tandem makes for a program. The key `conversation` is Tandem's own. */
export function programStatusData(said: {
  state: string;
  kind?: string;
  message?: string | undefined;
  conversation?: string;
}): string {
  const { state, kind, message, conversation } = said;
  const msg = message && Buffer.from(message.slice(0, MESSAGE_CHARS)).toString('base64');
  return Object.entries({ state, kind, msg, conversation })
    .flatMap(([key, value]) => (value ? `${key}=${value}` : []))
    .join(':');
}

export const conversationIn = (data: string): string | undefined => pairsOf(data).get('conversation');

/** Text is a notification. ConEmu's numbered commands share the code, and of those 4 is a progress bar. */
export function parseOsc9(data: string): Report | undefined {
  const [command = '', state = '0'] = data.split(';');
  if (command === '4') return report(PROGRESS_STATES.get(state));
  return /^([1-9]|1[0-2])$/.test(command) ? undefined : report('needs_input', data);
}

/** OSC 99. Only a title or body counts; its other parts, and its questions, say nothing of the program's state. */
export function parseKittyNotification(data: string): Report | undefined {
  const split = data.indexOf(';');
  const pairs = pairsOf(data.slice(0, Math.max(0, split)));
  if (split < 0 || !['title', 'body'].includes(pairs.get('p') ?? 'title')) return undefined;
  const payload = data.slice(split + 1);
  return report('needs_input', pairs.get('e') === '1' ? fromBase64(payload) : payload);
}

export function parseOsc777(data: string): Report | undefined {
  const [command, title, ...body] = data.split(';');
  return command === 'notify'
    ? report('needs_input', [title, body.join(';')].filter(Boolean).join(': '))
    : undefined;
}
