// The processes that the test's own process has started, as the system sees them.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { unless } from '../../src/system/errors.ts';

export function childPids(): number[] {
  const ps = spawnSync('ps', ['-A', '-o', 'pid=,ppid='], { encoding: 'utf8' });
  if (ps.error) throw ps.error;
  return ps.stdout
    .split('\n')
    .map((line) => line.trim().split(/\s+/).map(Number))
    .filter(([pid, parent]) => parent === process.pid && pid !== ps.pid)
    .map(([pid]) => pid!);
}

/** False for a zombie too, which stays listed until whoever adopted it gets round to it. */
export function isAlive(pid: number): boolean {
  if (process.platform === 'linux') {
    const stat = unless(['ENOENT', 'ESRCH'], () => readFileSync(`/proc/${pid}/status`, 'latin1'));
    return /^State:\s+[^ZX\s]/m.test(stat ?? '');
  }
  const ps = spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' });
  if (ps.error) throw ps.error;
  return /^[^Z]/.test(ps.stdout.trim());
}
