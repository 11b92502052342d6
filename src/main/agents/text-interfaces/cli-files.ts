// Finds and reads the files of a CLI that has a shell's terminal, on whichever machine that shell runs.
import { join } from 'node:path';
import type { Remote } from '@shared/connection';
import { KIB } from '@shared/limits';
import { shellEnvironment } from '@system/environment';
import { singleQuote } from '@system/paths';
import type { System } from '@system/system';
import foreground from '../../../../resources/shell/foreground.sh?raw';
import type { Connections } from '../../machines/connections/connections';
import { runToEnd } from '../../machines/run';
import { compact } from '../../terminal/hooks/quote';
import { pathsUnder, tailOf } from '../files';
import { ANY_NAME, type StateFiles } from '../providers/text-interface';

/** A CLI writes long records of its own after a conversation's last message. Those seen came to under 100 KiB. */
const TAIL_BYTES = 256 * KIB;
/** A look waits this long for a host that has gone quiet. */
const LOOK_MS = 5000;
/** A host's profile may print something before this line. */
const BEGIN = 'tandem-file:\n';

export interface CliProcess {
  pid: number;
  folder: string;
}

export class CliFiles {
  constructor(
    private readonly system: System,
    private readonly connections: Connections,
    private readonly remote: Remote | undefined,
  ) {}

  /** Every process in the shell's foreground, since the CLI may be behind a wrapper. Nothing if it is out of reach. */
  async processesUnder(shell: number, { variable, folder }: StateFiles): Promise<CliProcess[] | undefined> {
    const words = [String(shell), variable, folder].map(singleQuote);
    const output = await this.#run(`set -- ${words.join(' ')}\n${compact(foreground)}`);
    if (output === undefined) return undefined;
    return [...output.matchAll(/^process (\d+) (\/.*)$/gm)].map(([, pid, its = '']) => ({
      pid: Number(pid),
      folder: its,
    }));
  }

  /** The end of a file: empty if there is no such file, and nothing if its machine is out of reach. */
  async tail(folder: string, names: readonly string[]): Promise<string | undefined> {
    if (!this.remote) {
      const paths = names.reduce(
        (found, name) => found.flatMap((path) => (name === ANY_NAME ? pathsUnder(path) : join(path, name))),
        [folder],
      );
      return paths.map((path) => tailOf(path, TAIL_BYTES)).find(Boolean) ?? '';
    }
    const pattern = [folder, ...names].map((name) => (name === ANY_NAME ? '*' : singleQuote(name))).join('/');
    const output = await this.#run(
      `printf %s ${singleQuote(BEGIN)}; for file in ${pattern}; do [ ! -f "$file" ] || exec tail -c ${TAIL_BYTES} "$file"; done`,
    );
    return output?.slice(output.indexOf(BEGIN) + BEGIN.length);
  }

  /** It never logs in to a host, which could ask the person something. */
  async #run(script: string): Promise<string | undefined> {
    const { connections, remote } = this;
    if (remote && !connections.isOpen(remote)) return undefined;
    const options = { timeoutMs: LOOK_MS };
    const running = remote
      ? connections.run(remote, script, options)
      : runToEnd({ file: '/bin/sh', args: ['-c', script], env: shellEnvironment(this.system) }, options);
    const ran = await running.catch(() => undefined);
    return ran?.code === 0 ? ran.output : undefined;
  }
}
