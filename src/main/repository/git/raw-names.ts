// File names in Latin-1, which keeps every byte of one that is not UTF-8. `Git.raw` gives and takes them so.

export const readable = (name: string): string => Buffer.from(name, 'latin1').toString();

export const pathIn = (top: string, name: string): Buffer =>
  Buffer.concat([Buffer.from(`${top}/`), Buffer.from(name, 'latin1')]);
