// A Tandem that can reach a real sshd, and what its tests ask of the machines that it has added.
import { onTestFinished } from 'vitest';
import { startTandem } from '../tandem';
import { until } from '../wait';
import { BOX, type SshdOptions, startSshd } from './sshd';

export async function withMachines(options?: SshdOptions) {
  const sshd = await startSshd(options);
  onTestFinished(sshd.stop);
  const here = await startTandem({ settings: sshd.settings });
  const list = async () => (await here.owner.get('machines')).machines;
  return {
    sshd,
    here,
    list,
    add: async (home: string) => (await here.owner.post('machines', { connection: BOX, home })).id,
    /** Waits until the first machine is in this state and, if it is lost, gives this reason. */
    becomes: async (state: string, problem = /|/) =>
      (await until(list, ([first]) => first?.state === state && problem.test(first.problem ?? '')))[0]!,
  };
}
