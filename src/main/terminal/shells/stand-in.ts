// Makes sure that a shell which an agent will use reaches a marked prompt. If its start-up files prevent that, a
// plainer shell, the stand-in, takes its place, and the shell's state says so.
import { programName } from '@system/programs';
import type { FoundShell } from '../hooks/marks';
import type { Attempt } from '../hooks/start-script';
import { SpawnError } from '../pty/request';
import { PROFILE_TIMEOUT_MS } from '../setup/login-environment';
import type { Shell } from './shell';
import { NO_DIRECTORY } from './sources';
import { watchStartUp } from './start-up';

const NEXT_ATTEMPT: Partial<Record<Attempt, Attempt>> = { usual: 'stand-in', 'stand-in': 'plain' };
/** Version managers and network drives make a profile slow, and a stand-in is the poorer shell. */
const SILENT_MS = 30_000;
/** A multiplexer that is kept from its socket exits, and takes with it the shell that it replaced. */
const ENDED = 'end it, or hand the terminal to a program such as tmux';

/**
 * `restart` replaces the shell's process, and `named` is the shell that the settings name. A drawer that cannot be
 * durable is started again here, since its claim has given it out already.
 */
export function ensurePrompt(
  shell: Shell,
  named: string,
  isDrawer: boolean,
  restart: (attempt: Attempt) => void,
): void {
  let firstCause: string | undefined;
  shell.commands.identified.on(() =>
    shell.setStandIn(standInText(shell.integration?.found, firstCause, named)),
  );

  const tryOut = (attempt: Attempt): void => {
    const next = NEXT_ATTEMPT[attempt];
    if (!next) return;
    const trial = new AbortController();
    const replace = (cause: string | undefined, by = next): boolean => {
      trial.abort();
      firstCause ??= cause;
      try {
        restart(by);
      } catch (error) {
        if (error instanceof SpawnError) return false;
        throw error;
      }
      tryOut(by);
      return true;
    };
    shell.beginTrial((code) => {
      if (isDrawer && shell.durability?.unsupported) return replace(undefined, attempt);
      // Such a failure is the connection's or the directory's, and the next shell would meet it too.
      const unreached =
        shell.remote && !shell.integration?.found && (attempt === 'usual' || code === NO_DIRECTORY);
      return !unreached && !shell.state.disconnected && replace(ENDED);
    });
    void watchStartUp(shell, attempt === 'usual' ? SILENT_MS : PROFILE_TIMEOUT_MS, trial.signal).then(
      (cause) => cause && replace(cause),
    );
  };
  tryOut('usual');
}

/** `cause` is what the start-up files did at the first attempt, and `named` the shell that the settings name. */
function standInText(found: FoundShell | undefined, cause: string | undefined, named: string): string | null {
  if (!found?.hooked) return null;
  const { program, own, reads, withoutEnvironment } = found;
  const missing = named !== '' && reads === 'login' && programName(named) !== own;
  const why = cause
    ? `The shell's start-up files ${cause}`
    : `Tandem has no hooks for ${programName(named) || own}`;
  const sentences = [
    missing && `shell.shared names "${named}", which was not found, so this shell is ${program}.`,
    reads === 'nothing' &&
      `${why}, so ${program} stands in, with ${withoutEnvironment ? '' : 'the login environment and '}no start-up files.`,
    withoutEnvironment &&
      'The login environment could not be read, so programs may be missing from the PATH.',
  ];
  return sentences.filter(Boolean).join(' ') || null;
}
