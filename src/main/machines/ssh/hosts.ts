// The hosts that an SSH config names, for the picker. ssh itself has no way to list them.
import { glob, readFile, stat } from 'node:fs/promises';
import { isAbsolute, join } from 'node:path';
import { LineType, parse } from 'ssh-config';
import { MIB } from '@shared/limits';
import { expandHome } from '@system/paths';
import type { Suggestion } from '../kind';

/** More than anyone includes. It also ends a file that includes itself. */
const MAX_FILES = 500;
/** A generated config with ten thousand hosts is smaller. */
const FILE_BYTES = 4 * MIB;

/** Line by line, so that one which cannot be read hides no other. */
function directiveIn(line: string): { name: string; words: string[] } | undefined {
  if (!/^\s*(host|hostname|user|match|include)[\s=]/i.test(line)) return undefined;
  try {
    const [directive] = parse(line.trim());
    if (directive?.type !== LineType.DIRECTIVE) return undefined;
    const { param, value, quoted } = directive;
    const words = Array.isArray(value) ? value.map(({ val }) => val) : quoted ? [value] : value.split(/\s+/);
    const comment = words.findIndex((word) => word.startsWith('#'));
    return { name: param.toLowerCase(), words: comment < 0 ? words : words.slice(0, comment) };
  } catch {
    // An unclosed quote, of which ssh will complain when it is run.
    return undefined;
  }
}

async function linesOf(file: string): Promise<string[]> {
  const found = await stat(file).catch(() => undefined);
  if (!found?.isFile() || found.size > FILE_BYTES) return [];
  return (await readFile(file, 'utf8').catch(() => '')).split(/\r?\n/);
}

export async function configuredHosts(home: string, config: string): Promise<Suggestion[]> {
  const hosts = new Map<string, { user?: string; hostname?: string }>();
  const seen = new Set<string>();
  let block: string[] = [];

  async function include(pattern: string): Promise<void> {
    const expanded = expandHome({ home }, pattern);
    const files: string[] = [];
    for await (const file of glob(isAbsolute(expanded) ? expanded : join(home, '.ssh', expanded)))
      files.push(file);
    const outer = block;
    for (const file of files.toSorted()) await read(file);
    block = outer;
  }

  async function read(file: string): Promise<void> {
    if (seen.has(file) || seen.size >= MAX_FILES) return;
    seen.add(file);
    for (const { name, words } of (await linesOf(file)).flatMap((line) => directiveIn(line) ?? [])) {
      if (name === 'include') for (const pattern of words) await include(pattern);
      else if (name === 'user' || name === 'hostname')
        for (const alias of block) hosts.set(alias, { [name]: words[0], ...hosts.get(alias) });
      else block = name === 'host' ? words.filter((word) => !/[*?!]/.test(word)) : [];
      for (const alias of block) if (!hosts.has(alias)) hosts.set(alias, {});
    }
  }

  await read(config || join(home, '.ssh', 'config'));
  return [...hosts].map(([alias, { user, hostname }]) => ({
    connection: alias,
    detail: user ? `${user}@${hostname ?? alias}` : hostname,
  }));
}
