// Reads a folder's project file, and names a mistake in it with its line.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { getNodeValue, type Node } from 'jsonc-parser';
import type { z } from 'zod';
import { messageOf } from '@shared/errors';
import { lineAt, parseJsonc } from '@shared/jsonc/syntax';
import { type LayoutNode, PROJECT_FILE, ProjectFile } from '@shared/project';
import { quote } from '@shared/wording';
import { unlessRefused } from '@system/errors';
import { readBytes } from '@system/read-bytes';
import { settingsText } from '@system/settings';
import type { FileText } from '@system/text';

export interface Project {
  setup?: string | undefined;
  teardown?: string | undefined;
  /** In the file's order, which gives the services their ports. */
  services: [name: string, command: string][];
  checks: [name: string, command: string][];
  layout: LayoutNode[];
  /** What is wrong with the file. The rest is then empty. */
  problem?: string;
}

export const NO_PROJECT: Project = { services: [], checks: [], layout: [] };
/** The keys under these are the person's own names, and keep their case. */
const NAMING = ['services', 'checks'];
const TYPES: Record<string, string> = {
  string: 'text in double quotes',
  array: 'a list in [ ]',
  object: 'an object in { }',
  record: 'an object in { }, with a command under each name',
  number: 'a number',
  boolean: 'true or false',
};

class Mistake extends Error {
  constructor(
    readonly offset: number,
    message: string,
  ) {
    super(message);
  }
}

/** Where a folder has the file, in whatever case its name was typed. */
export function findFile(folder: string, name: string): string | undefined {
  const names = unlessRefused(() => readdirSync(folder)) ?? [];
  const found = names.includes(name) ? name : names.find((other) => other.toLowerCase() === name);
  return found && join(folder, found);
}

/** It throws if the file is not text, or is too large. */
export function readText(path: string): FileText & { bytes: Buffer } {
  const bytes = readBytes(path) ?? Buffer.alloc(0);
  return { ...settingsText(bytes), bytes };
}

/** `offsets` gets the place of each value, by its path. A null is left out, as if its key were. */
function valueOf(node: Node, path: PropertyKey[], offsets: Map<string, number>): unknown {
  const children = node.children ?? [];
  if (node.type === 'array')
    return children.map((child, index) => {
      offsets.set(JSON.stringify([...path, index]), child.offset);
      return valueOf(child, [...path, index], offsets);
    });
  if (node.type !== 'object') return getNodeValue(node);
  const entries = new Map<string, unknown>();
  for (const { offset, children: [name, child] = [] } of children) {
    const typed = String(name?.value).trim();
    const key = path.length === 1 && NAMING.includes(String(path[0])) ? typed : typed.toLowerCase();
    const value = child && valueOf(child, [...path, key], offsets);
    if (key === '__proto__') throw new Mistake(offset, `${quote(key)} cannot be a key.`);
    if (entries.has(key) && JSON.stringify(entries.get(key)) !== JSON.stringify(value))
      throw new Mistake(offset, `${quote(key)} is set twice. Remove one of them.`);
    if (!entries.has(key)) offsets.set(JSON.stringify([...path, key]), offset);
    entries.set(key, value);
  }
  return Object.fromEntries([...entries].filter(([, value]) => value !== null));
}

function mistakeOf(issue: z.core.$ZodIssue, offsets: Map<string, number>): Mistake {
  const unknown = issue.code === 'unrecognized_keys' ? issue.keys[0] : undefined;
  const path = unknown === undefined ? issue.path : [...issue.path, unknown];
  const last = path.at(-1);
  const subject = typeof last === 'string' ? quote(last) : `This entry of ${quote(path.at(-2))}`;
  const keys = Object.keys(ProjectFile.shape).slice(1).join(', ');
  const complaint =
    unknown !== undefined
      ? `is not a key of ${issue.path.length === 0 ? `a project file. Those are ${keys}` : 'a pane or a split'}`
      : issue.code === 'invalid_type'
        ? `must be ${TYPES[issue.expected] ?? issue.expected}`
        : issue.message.replace(/^(Invalid option|Too big|Too small): expected/, 'is wrong: expected');
  return new Mistake(offsets.get(JSON.stringify(path)) ?? 0, `${subject} ${complaint}.`);
}

export function parseProject(text: string): Project {
  const broken = (line: number, message: string): Project => ({
    ...NO_PROJECT,
    problem: `${PROJECT_FILE}, line ${line}: ${message}`,
  });
  const { root, fault } = parseJsonc(text);
  if (fault) return broken(fault.line, fault.message);
  const offsets = new Map<string, number>();
  try {
    const { data, error } = ProjectFile.safeParse(root ? valueOf(root, [], offsets) : {});
    if (error?.issues[0]) throw mistakeOf(error.issues[0], offsets);
    // An object puts names such as "2" first.
    const inOrder = (key: 'services' | 'checks'): [string, string][] => {
      const offsetOf = ([name]: [string, string]): number => offsets.get(JSON.stringify([key, name])) ?? 0;
      return Object.entries(data?.[key] ?? {}).toSorted((a, b) => offsetOf(a) - offsetOf(b));
    };
    const { setup, teardown, layout = [] } = data ?? {};
    return {
      setup: setup || undefined,
      teardown: teardown || undefined,
      services: inOrder('services'),
      checks: inOrder('checks'),
      layout,
    };
  } catch (error) {
    if (!(error instanceof Mistake)) throw error;
    return broken(lineAt(text, error.offset), error.message);
  }
}

/** The project file of the first of these folders that has one. */
export function readProject(...folders: string[]): Project {
  const path = folders.map((folder) => findFile(folder, PROJECT_FILE)).find(Boolean);
  if (!path) return NO_PROJECT;
  try {
    const { text, guessed, encoding } = readText(path);
    // A command with a misread letter could act on the wrong file.
    const doubtful = guessed
      ? text.replaceAll(/^\s*\/\/.*/gm, (comment) => ' '.repeat(comment.length)).search(/[^\0-\x7f]/)
      : -1;
    if (doubtful < 0) return parseProject(text);
    return {
      ...NO_PROJECT,
      problem: `${PROJECT_FILE}, line ${lineAt(text, doubtful)}: The file is not in UTF-8, and ${encoding} is only a guess. Save it as UTF-8.`,
    };
  } catch (error) {
    return { ...NO_PROJECT, problem: `${PROJECT_FILE} cannot be read (${messageOf(error)}).` };
  }
}
