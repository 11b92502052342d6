// Sorts the processes that carry a provider's marker into the process groups that could be jobs.
import { readlinkSync } from 'node:fs';
import { ALL_PROVIDERS } from '@shared/providers';
import { unless } from '@system/errors';
import type { ProcessInfo } from '@system/processes/process-info';
import { Tree } from '@system/processes/tree';
import type { System } from '@system/system';

export interface Candidate {
  id: number;
  members: ProcessInfo[];
  /** Its oldest process. */
  first: ProcessInfo;
  /** What that was given to run, if it is a shell. */
  script: string | undefined;
  /** Whatever started it has gone, so nothing waits for it. */
  orphaned: boolean;
  /** The file that it prints to, which may have been deleted. Only Linux tells. */
  prints: string | undefined;
  /** Its input is a pipe, as an MCP server's is. */
  piped: boolean;
}

const SHELL_COMMAND = /^\S*\b(?:ba|z|da|k|fi)?sh (?:-\w+ )*?-\w*c (.*)$/s;
/** Every provider's is tried, since an agent in the settings may be any of them. */
const WRAPPERS = ALL_PROVIDERS.flatMap(({ commandWrapper }) => commandWrapper ?? []);

/** The command that a shell was given, or nothing if this is no such shell. */
function shellCommand({ command }: ProcessInfo): string | undefined {
  const script = SHELL_COMMAND.exec(command)?.[1];
  return script && (WRAPPERS.map((wrapper) => wrapper.exec(script)?.[1]).find(Boolean) ?? script);
}

function descriptor(system: System, { pid }: ProcessInfo, number: number): string | undefined {
  if (system.os !== 'linux') return undefined;
  return unless(['ENOENT', 'ESRCH', 'EACCES', 'EPERM'], () => readlinkSync(`/proc/${pid}/fd/${number}`));
}

/** `providerGroups` is the provider's own groups, past and present. A group that another started is part of that one. */
export function candidates(
  system: System,
  table: readonly ProcessInfo[],
  marker: string,
  providerGroups: ReadonlySet<number>,
): Candidate[] {
  const tree = new Tree(table);
  const marked = new Set(table.flatMap((info) => (info.marker === marker && info.group) || []));
  return [...marked].flatMap((id) => {
    const members = table
      .filter(({ group }) => group === id)
      .toSorted((a, b) => a.started - b.started || a.pid - b.pid);
    const [first] = members;
    if (!first || providerGroups.has(id) || first.parent === system.pid) return [];
    const above = tree.ancestry(first).flatMap(({ group }) => (group !== id && group) || []);
    if (above.some((group) => marked.has(group) && !providerGroups.has(group))) return [];
    const prints = [1, 2]
      .map((number) => descriptor(system, first, number))
      .find((path) => path?.startsWith('/') && !/^\/(dev(?!\/shm\/)|proc)\//.test(path));
    const piped = /^(pipe|socket):/.test(descriptor(system, first, 0) ?? '');
    const orphaned = !above.some((group) => providerGroups.has(group));
    return { id, members, first, script: shellCommand(first), orphaned, prints, piped };
  });
}
