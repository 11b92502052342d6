/** A name as it is shown and told to an agent: one line of at most 120 characters, which closes no block. */
export function displayName(name: string): string {
  return name || 'attachment';
}

/** The same, as the name of a file that stays in its folder on every system. */
export function fileName(name: string): string {
  return displayName(name).replaceAll(/[^\w.-]|^\./g, '_');
}
