// Runs the verbs of `resources/shell/keeper.sh` for one durable shell, on this machine or over SSH. That script, the
// keeper, starts the shell's tmux server and copies its output to the spool: files that hold it while Tandem is away.
import { Signal } from '@shared/signal';
import { singleQuote } from '@system/paths';
import type { Running } from '@system/run';
import script from '../../../../resources/shell/keeper.sh?raw';
import type { Launch } from '../../terminal/hooks/inject';
import type { PtyRequest } from '../../terminal/pty/request';

/** The script's own exit codes. */
export const GONE = 73;
export const NO_TMUX = 74;
export const NO_SPOOL = 75;
export const SPOOL_GAP = 76;

const SCRIPT = singleQuote(script.replaceAll('\r\n', '\n'));

export interface KeeperPlace {
  /** Where durable shells have their folders there, as a word for sh. */
  folders: string;
  /** Runs a script there. `env` is for one on this machine. */
  run(script: string, asked: () => void, env?: Launch['env']): Promise<Running>;
}

/** What becomes a shell on this machine. */
export function localScript({ file, args, cwd }: PtyRequest): string {
  return `cd -- ${singleQuote(cwd)} && unset OLDPWD && exec ${[file, ...args].map(singleQuote).join(' ')}`;
}

export class Keeper {
  /** ssh has a question for the person. */
  readonly asked = new Signal();
  readonly #folder: string;

  constructor(
    readonly name: string,
    private readonly place: KeeperPlace,
  ) {
    this.#folder = `${place.folders}/${name}`;
  }

  /** Makes the folder and starts the server. `launch` is the script that becomes the shell, and inherits `env`. */
  start(launch: string, args: readonly string[], env?: Launch['env']): Promise<Running> {
    const folder = this.#folder;
    return this.#feed(
      [
        `(umask 077 && mkdir -p ${folder}) || exit`,
        `printf %s ${SCRIPT} >${folder}/keeper || exit`,
        `printf %s ${singleQuote(launch)} >${folder}/launch || exit`,
        `exec sh ${folder}/keeper start ${args.map(singleQuote).join(' ')} </dev/null`,
      ],
      env,
    );
  }

  /** Runs this version's script, which needs neither the folder nor room on the disk. */
  send(verb: 'revive' | 'end'): Promise<Running> {
    return this.#feed([
      `script=${SCRIPT}`,
      `exec sh -c "$script" ${this.#folder}/keeper ${verb} "$script" </dev/null`,
    ]);
  }

  /** Runs the folder's own copy of the script. */
  run(verb: 'attach' | 'read', ...numbers: number[]): Promise<Running> {
    const keeper = `${this.#folder}/keeper`;
    const line = `[ -f ${keeper} ] || exit ${GONE}; exec sh ${keeper} ${[verb, ...numbers].join(' ')}`;
    return this.place.run(line, () => this.asked.emit());
  }

  /** On the input, because a command sent to a host is limited in length and visible to other users. */
  async #feed(lines: readonly string[], env?: Launch['env']): Promise<Running> {
    const process = await this.place.run('exec sh -s', () => this.asked.emit(), env);
    process.input.end(`${lines.join('\n')}\n`);
    return process;
  }
}
