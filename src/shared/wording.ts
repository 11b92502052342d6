// Ways of saying things that pages, the services and the command share.

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** With `~` for the home folder. */
export function underHome(home: string, path: string): string {
  const rest = path.slice(home.length);
  return path.startsWith(home) && /^($|[\\/])/.test(rest) ? `~${rest}` : path;
}
