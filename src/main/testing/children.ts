// The processes that the test's own process has started, as the system sees them.
import { spawnSync } from 'node:child_process';

export function childPids(): number[] {
  const ps = spawnSync('ps', ['-A', '-o', 'pid=,ppid='], { encoding: 'utf8' });
  if (ps.error) throw ps.error;
  return ps.stdout
    .split('\n')
    .map((line) => line.trim().split(/\s+/).map(Number))
    .filter(([pid, parent]) => parent === process.pid && pid !== ps.pid)
    .map(([pid]) => pid!);
}
