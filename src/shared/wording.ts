// Ways of saying things that pages, the services and the command share.

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** With `~` for the home folder. */
export function underHome(home: string, path: string): string {
  const rest = path.slice(home.length);
  return path.startsWith(home) && /^($|[\\/])/.test(rest) ? `~${rest}` : path;
}

/** An agent chooses the label, and a long one would push what is asked out of an approval's summary. */
const NAMED_CHARS = 60;

export function subagentName(label: string): string {
  const short = label.length > NAMED_CHARS ? `${label.slice(0, NAMED_CHARS).toWellFormed()}…` : label;
  return `Subagent “${short}”`;
}

/** Enough of a key or value to recognise it in a one-line message. */
export const QUOTED_CHARS = 60;

export function quote(value: unknown): string {
  const text = typeof value === 'number' ? String(value) : JSON.stringify(value);
  return text.length > QUOTED_CHARS ? `${text.slice(0, QUOTED_CHARS)}…` : text;
}
