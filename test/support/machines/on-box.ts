// A Tandem whose SSH config knows a real sshd.
import { onTestFinished } from 'vitest';
import { startTandem, type TandemOptions, type TestTandem } from '../tandem';
import { until } from '../wait';
import { BOX, type SshdOptions, startSshd } from './sshd';

export const BOX_PROMPT = /box\$$/;

export const approvalsOf = async ({ owner }: TestTandem): Promise<any[]> =>
  (await owner.get('approvals')).approvals;

/** Waits for an approval, gives it this answer, and returns it. */
export async function answerNext(tandem: TestTandem, answer: object) {
  const [approval] = await until(
    () => approvalsOf(tandem),
    (all) => all.length > 0,
  );
  await tandem.owner.post(`approvals/${approval.id}`, answer);
  return approval;
}

export async function withBox(options: SshdOptions = {}, more: TandemOptions = {}) {
  const sshd = await startSshd(options);
  onTestFinished(sshd.stop);
  const tandem = await startTandem({ ...more, settings: { ...sshd.settings, ...more.settings } });
  const pane = await tandem.openPane({ view: 'agent', title: 'Fixer' });
  return { sshd, tandem, pane, agent: tandem.agent(pane) };
}

/** The owner's calls on an agent pane's shared shell on the host, which need no consent. */
export async function sharedOn(box: Awaited<ReturnType<typeof withBox>>, fields: object = {}) {
  const call = (name: string, body: object = {}) =>
    box.tandem.owner.post(`ptyshell/${name}`, { agent_block_id: box.pane, ...body });
  const created = await call('create', { connection: BOX, ...fields });
  return { created, shell: created.shell_id, call, run: (command: string) => call('run', { command }) };
}
