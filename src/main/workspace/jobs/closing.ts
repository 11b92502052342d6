// How a pane's jobs are listed when it is about to close: one row for each, however many processes it has.
import type { RunningProcess } from '@shared/api/lifecycle';
import type { ProcessInfo } from '@system/processes/process-info';
import { Tree } from '@system/processes/tree';
import type { Job } from './job';

/**
 * `agents` are the pids of agent CLIs. Each ends what it still holds as it exits, so none of that can be kept. What is
 * kept takes its descendants with it, which therefore need no rows.
 */
export function rowsByJob(
  processes: readonly RunningProcess[],
  table: readonly ProcessInfo[],
  jobs: readonly Job[],
  agents: readonly number[],
): RunningProcess[] {
  const tree = new Tree(table);
  const listed = new Set(processes.flatMap(({ pid, connection }) => (connection ? [] : pid)));
  const jobOf = ({ group }: ProcessInfo): Job | undefined =>
    jobs.find((job) => job.running && group !== undefined && job.groupId === group);
  const named = new Set<Job>();
  return processes.flatMap((process) => {
    const [own, ...above] = tree.ancestry(process.connection ? undefined : tree.get(process.pid));
    if (!own || agents.includes(own.pid)) return process;
    const agentAt = above.findIndex(({ pid }) => agents.includes(pid));
    const held = agentAt >= 0;
    const parents = held ? above.slice(0, agentAt) : above.filter(jobOf);
    if (parents.some(({ pid }) => listed.has(pid))) return [];
    const job = [own, ...parents].map(jobOf).find(Boolean);
    const detached = process.detached && !held;
    if (!job) return { ...process, detached };
    // Parts of a job that have lost their common parent can only be kept one by one.
    if (named.has(job)) return detached ? process : [];
    named.add(job);
    return { ...process, command: job.summary.command, detached };
  });
}
