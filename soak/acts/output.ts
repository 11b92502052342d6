// Floods, and the viewers that follow them well or badly.
import { KIB, MIB } from '../../src/shared/limits.ts';
import { until } from '../../test/support/wait.ts';
import { type Act, PROMPT } from '../stage.ts';

/** With its line end, a line of either flood has about this many bytes. */
const LINE_BYTES = 72;
const FORMATS = [`%08.0f ${'tandem '.repeat(9)}`, `\\e[32m%08.0f\\e[m ${'tandem '.repeat(8)}`];
/** More than a loopback socket's buffers take, so that a stalled viewer does fall behind. */
const FLOOD_MIB = [5, 10] as const;
/** Far above the limit on a shell's waiting input. */
const MOST_INPUT_BYTES = 32 * MIB;

export const floodOf = (lines: number, format = FORMATS[0]) => `seq -f $'${format}' ${lines}`;

/** One viewer keeps up, one stalls, one leaves for good, one drops and resumes, and one comes late. */
export const flood: Act = async (stage, dice) => {
  const { ledger } = stage;
  const agent = await stage.agentOf(stage.flooded);
  const { shell_id } = await agent.post('ptyshell/create', { rows: 30, cols: 100 });
  const join = () => stage.watch(shell_id);
  const [live, stalled, leaving, dropping] = await Promise.all([join(), join(), join(), join()]);
  stalled.stall();
  if (dice.oneIn(2)) leaving.stall();
  const lines = Math.round((dice.between(...FLOOD_MIB) * MIB) / LINE_BYTES);
  const [result, late] = await Promise.all([
    agent.post('ptyshell/run', { command: floodOf(lines, dice.pick(FORMATS)), timeout_ms: 60_000 }),
    dice.dawdle(300).then(join),
    dice.dawdle(300).then(() => leaving.vanish()),
    dice.dawdle(300).then(() => (dropping.vanish(), dropping.connect())),
  ]);
  ledger.did('MiB of flood', (lines * LINE_BYTES) / MIB);
  ledger.did('viewers stalled');
  ledger.did('viewers vanished', 2);
  ledger.same(5, 'a flood ends while a viewer is stalled', [result.state, result.exit_code], ['done', 0]);
  const end = result.output.slice(-LINE_BYTES);
  ledger.holds(4, "an agent gets a flood's last line", end.includes(String(lines).padStart(8, '0')), end);
  ledger.holds(
    9,
    "an agent's share of a flood is cut",
    result.truncated && result.output.length < 65 * KIB,
    result.output.length,
  );

  await stage.shows(shell_id, PROMPT);
  for (const viewer of [live, late, dropping]) await stage.seeOut(viewer, shell_id);
  stalled.resume();
  await stage.seeOut(stalled, shell_id);
};

/** A program prints and exits at once, which is when a PTY loses bytes. */
export const lastWords: Act = async (stage, dice) => {
  const [count, code] = [dice.between(1000, 30_000), dice.between(1, 99)];
  const script = `echo ready; read -r _; seq ${count}; exit ${code}`;
  const pane = await stage.open({ view: 'term', command: ['sh', '-c', script] });
  await stage.shows(pane, 'ready');
  const viewer = await stage.watch(pane);
  await stage.type(pane, '\r');
  await stage.ledger.becomes(10, 'a viewer is told the real exit code', async () => [viewer.exitCode, code]);
  const wanted = Array.from({ length: count }, (_, index) => `${index + 1}\r\n`).join('');
  stage.ledger.holds(4, 'no output is lost at exit', viewer.text.includes(wanted), {
    count,
    end: viewer.text.slice(-200),
  });
  await stage.seeOut(viewer, pane);
  await stage.close(pane);
};

/** Input piles up before a program that reads none. */
export const deaf: Act = async (stage, dice) => {
  const pane = await stage.open({
    view: 'term',
    command: ['sh', '-c', 'stty raw -echo; echo ready; exec sleep 600'],
  });
  await stage.shows(pane, 'ready');
  const text = 'x'.repeat(dice.between(256, 1024) * KIB);
  let sent = 0;
  const { reason } = await until(
    () => stage.owner.post(`shells/${pane}/keys`, { text }),
    ({ written }) => !written || (sent += text.length) > MOST_INPUT_BYTES,
  );
  stage.ledger.same(9, 'input that nothing reads is refused in the end', reason, 'input_full');
  await stage.close(pane);
};
