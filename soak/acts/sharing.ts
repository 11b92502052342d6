// A person and an agent on one shell.
import { until } from '../../test/support/wait.ts';
import { type Act, PROMPT } from '../stage.ts';
import { startedWith } from '../system.ts';

/** The drawer and the agent ask for the shell at once, and again after it has exited. */
export const claims: Act = async (stage, dice) => {
  const { owner, ledger } = stage;
  const pane = await stage.open({ view: 'agent' });
  const agent = await stage.agentOf(pane);
  const claim = async (): Promise<string> => {
    const callers = Array.from({ length: dice.between(2, 8) }, (_, index) =>
      index % 2 ? () => agent.post('ptyshell/create', {}) : () => owner.post(`panes/${pane}/drawer`),
    );
    const answers = await Promise.all(dice.shuffle(callers).map((call) => call()));
    const ids = [...new Set<string>(answers.map(({ shell_id }) => shell_id))];
    ledger.did('claims made at once', answers.length);
    ledger.holds(1, 'concurrent claims give one shell', ids.length === 1, ids);
    await stage.shows(ids[0]!, PROMPT);
    const shells = startedWith('TANDEM_PANE', pane).filter(({ parent }) => parent === stage.app.pid);
    ledger.holds(1, 'concurrent claims start one process', shells.length === 1, shells);
    return ids[0]!;
  };
  const first = await claim();
  const code = dice.between(0, 99);
  await stage.type(first, `exit ${code}\r`);
  await ledger.becomes(10, "a shell's exit code is the real one", async () => [
    await agent.post('ptyshell/status', { shell_id: first }),
    { running: false, exit_code: code },
  ]);
  const second = await claim();
  ledger.holds(1, 'a shell that exited is replaced', second !== first, second);
  await stage.close(pane);
};

/** The person types commands in pieces while the agent keeps trying its own. Each leaves its name in one file. */
export const race: Act = async (stage, dice) => {
  const { owner, ledger } = stage;
  const { pane, agent, shell_id } = await stage.openShared();
  const file = dice.word();
  const command = (name: string) => `echo ${name} >> ${file}`;
  const accepted: string[] = [];
  const [personDice, agentDice] = [dice.fork(), dice.fork()];
  const over = new AbortController();

  const person = async () => {
    for (let left = personDice.between(2, 4); left > 0; left--) {
      await personDice.dawdle(150);
      for (const text of `${command(`human${left}`)}\r`.match(/[^]{1,9}/g)!) {
        const { reason } = await until(
          () => owner.post(`shells/${shell_id}/keys`, { text }),
          (answer) => answer.reason !== 'agent_lease' || ledger.did('keys held off by a lease'),
        );
        ledger.same(2, 'only a lease holds the person off', reason, undefined);
        // This says that they have stopped typing, so that only the draft itself stands in the agent's way.
        if (personDice.oneIn(2) || text.endsWith('\r')) await owner.post(`shells/${shell_id}/hand-back`);
        await personDice.dawdle(60);
      }
      accepted.push(`human${left}`);
    }
  };
  const rival = async () => {
    for (let turn = 0; !over.signal.aborted; turn++) {
      const { state } = await agent.post('ptyshell/run', { command: command(`agent${turn}`) });
      ledger.did(`agent's commands in a race: ${state}`);
      if (state === 'done') accepted.push(`agent${turn}`);
      else
        ledger.holds(
          2,
          'a refusal names the person',
          ['busy', 'draft', 'human_typing'].includes(state),
          state,
        );
      await agentDice.dawdle(60);
    }
  };
  await Promise.all([person().finally(() => over.abort()), rival()]);
  ledger.did("person's commands in a race", accepted.filter((name) => name.startsWith('human')).length);

  await ledger.becomes(2, 'each accepted command runs once, whole, under its own author', async () => {
    const { commands } = await owner.get(`shells/${shell_id}/commands`);
    const history = commands.map((one: any) => `${one.by}: ${one.command}: ${one.exit_code}`);
    return [
      [stage.read(file).trimEnd().split('\n').toSorted(), history.toSorted()],
      [accepted.toSorted(), accepted.map((name) => `${name.slice(0, 5)}: ${command(name)}: 0`).toSorted()],
    ];
  });
  await owner.post(`shells/${shell_id}/take-over`);
  const { state } = await agent.post('ptyshell/run', { command: 'true' });
  ledger.same(2, 'the person has the last word', state, 'human_in_control');
  const own = await (
    await stage.agentOf(stage.front)
  ).post('ptyshell/input', { shell_id: stage.front, text: 'x' });
  ledger.holds(2, "an agent cannot type into its own pane's terminal", own.written === false, own);
  await stage.close(pane);
};

/** Exit codes, with the shell's marks and then without. */
export const unknowns: Act = async (stage, dice) => {
  const { pane, agent } = await stage.openShared();
  const run = async (command: string) => {
    const { state, exit_code } = await agent.post('ptyshell/run', { command, timeout_ms: 30_000 });
    return { state, exit_code };
  };
  const code = dice.between(0, 99);
  stage.ledger.same(10, 'a known exit code is the real one', await run(`(exit ${code})`), {
    state: 'done',
    exit_code: code,
  });
  const unmarked = await run('exec env PS1="$ " bash --norc');
  stage.ledger.same(10, 'a shell without marks gives no exit code', unmarked, {
    state: 'unintegrated',
    exit_code: undefined,
  });
  await stage.close(pane);
};
