// Starts a real shared shell with the person's own profile, and runs a command in it. That is done in a Tandem of its
// own, with an empty data folder, so it needs no running one and leaves no pane in one that is.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Output } from '@shared/api';
import { messageOf } from '@shared/errors';
import type { Settings } from '@shared/settings/schema';
import { call, type Endpoint, ownerEndpoint } from '../client/instance';
import { electronPath } from '../launch';
import { type Finding, note, ok, PATIENCE_MS, problem } from './finding';

export type Providers = Output<'providers.list'>['providers'];

export interface Trial {
  findings: Finding[];
  /** As found in the login environment. */
  providers?: Providers;
}

/** Long enough for a profile that is stuck to be given up on, twice, and a stand-in started. */
const RUN_MS = 60_000;
const WORD = 'tandem-doctor';

async function tryShell(owner: Endpoint): Promise<Finding[]> {
  const { block_id: agent_block_id } = await call(owner, 'panes.create', { view: 'agent', cwd: homedir() });
  const result = await call(owner, 'ptyshell.run', {
    agent_block_id,
    command: `echo ${WORD}`,
    timeout_ms: RUN_MS,
  });
  const { shell, notes: standIn } = await call(owner, 'ptyshell.create', { agent_block_id });
  const { state, output, exit_code, notes = [] } = result;
  if (state !== 'done' || exit_code !== 0 || !output.includes(WORD)) {
    const said = notes.join(' ') || `It gave "${state}"${output && `, and printed: ${output.slice(-200)}`}.`;
    const fix = "Correct your shell's start-up files, or name another shell in shell.shared.";
    return [problem(`A shared shell, ${shell}, did not run a command. ${said}`, fix)];
  }
  const fix =
    'Agents can work as it is. For aliases and functions too, name a shell in shell.shared whose start-up files keep the terminal.';
  return [
    ok(`A shared shell, ${shell}, ran a command and gave its exit code`),
    ...(standIn ?? []).map((text) => note(text, fix)),
  ];
}

/** `build` is the folder of the built entry scripts. */
export async function trySharedShell(build: string, settings: Settings): Promise<Trial> {
  const dataFolder = mkdtempSync(join(tmpdir(), 'tandem-doctor-'));
  const kept = Object.entries(settings).filter(([key]) => key === 'shell.shared' || key === 'agents.acp');
  writeFileSync(join(dataFolder, 'settings.json'), JSON.stringify(Object.fromEntries(kept)));
  const server = spawn(electronPath(), [join(build, 'serve.js')], {
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1', TANDEM_HOME: dataFolder },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  let reported = '';
  server.stderr.setEncoding('utf8').on('data', (text: string) => (reported += text));
  const closed = once(server, 'close');
  try {
    await Promise.race([once(server.stdout, 'data', { signal: AbortSignal.timeout(PATIENCE_MS) }), closed]);
    if (server.exitCode !== null) throw new Error(reported.trim());
    const owner = ownerEndpoint(dataFolder);
    const findings = await tryShell(owner);
    const { providers } = await call(owner, 'providers.list', {});
    const { notices } = await call(owner, 'notices.list', {});
    const unread = notices.find(({ id }) => id === 'login-environment')?.text;
    if (unread)
      findings.push(problem(unread, 'Run your login shell with `-l -i -c true`, and correct what stops it.'));
    return { findings, providers };
  } catch (error) {
    return {
      findings: [
        problem(`A shared shell could not be started: ${messageOf(error)}`, 'Correct that, and try again.'),
      ],
    };
  } finally {
    server.kill();
    await closed;
    rmSync(dataFolder, { recursive: true, force: true });
  }
}
