// Docker and Podman, whose command lines agree in nearly all that is used here.
import { setTimeout as delay } from 'node:timers/promises';
import type { Remote } from '@shared/connection';
import type { Ran } from '@system/run';
import type { System } from '@system/system';
import type { ConnectionKind, LocalTools } from '../kind';
import { lastWords } from '../run';

type Container = Extract<Remote, { kind: 'docker' | 'podman' }>;

const NAMES = { docker: 'Docker', podman: 'Podman' };
/** Both would hold back Ctrl+P, which starts their usual keys for detaching. Nobody presses these. */
const RARE_KEYS = 'ctrl-@,ctrl-_,ctrl-@,ctrl-^';
const KILLED = 137;
/** A stopping container's processes are killed a moment before the engine says that it has stopped. */
const STOPPING_MS = [0, 250, 750];
const STATE = '{{.State.Status}} {{.State.ExitCode}} {{.State.OOMKilled}}';

const inspect = ({ kind, container }: Container, tools: LocalTools): Promise<Ran> =>
  tools.run([kind, 'container', 'inspect', `--format=${STATE}`, container]);

/** Only a Podman that is its own engine can do with none. Its server, as on macOS and Windows, takes none as the usual. */
function detachKeys(tool: Container['kind'], { os, env }: System): string {
  const hasServer = tool === 'docker' || os !== 'linux' || env.CONTAINER_HOST || env.CONTAINER_CONNECTION;
  return hasServer ? RARE_KEYS : '';
}

const isUnknown = ({ errors }: Ran): boolean => /no such (container|object)/i.test(errors);

const engineFault = ({ kind }: Container, ran: Ran): string =>
  `The ${NAMES[kind]} engine cannot be reached (${lastWords(ran) || 'it did not answer'}).`;

async function whyStopped(remote: Container, tools: LocalTools): Promise<string | undefined> {
  const ran = await inspect(remote, tools);
  const it = `The container ${remote.container}`;
  if (ran.code !== 0)
    return isUnknown(ran) ? `${it} has stopped, and been removed.` : engineFault(remote, ran);
  const [status, code, outOfMemory] = ran.output.trim().split(' ');
  if (status === 'running') return undefined;
  if (outOfMemory === 'true') return `${it} has stopped, because it ran out of memory.`;
  // Podman says "stopped" until it has cleaned up.
  const ended = status === 'exited' || status === 'stopped';
  return ended ? `${it} has stopped, with exit code ${code}.` : `${it} is ${status}.`;
}

export function container(tool: Container['kind']): ConnectionKind<Container> {
  return {
    hasLogin: false,
    argv: (remote, { script, tty }, { system }) => [
      tool,
      'exec',
      tty ? '-it' : '-i',
      `--detach-keys=${detachKeys(tool, system)}`,
      remote.container,
      'sh',
      '-c',
      script,
    ],

    async whyUnreachable(remote, tools) {
      const ran = await inspect(remote, tools);
      const [status] = ran.output.split(' ');
      if (ran.code !== 0)
        return isUnknown(ran)
          ? `${NAMES[tool]} has no container named ${remote.container}.`
          : engineFault(remote, ran);
      if (status === 'running') return undefined;
      return `The container ${remote.container} is not running; it is ${status}.`;
    },

    async whyEnded(remote, code, tools) {
      for (const ms of code === KILLED ? STOPPING_MS : [0]) {
        await delay(ms);
        const cause = await whyStopped(remote, tools);
        if (cause) return cause;
      }
      return undefined;
    },

    async find(tools) {
      const { output } = await tools.run([tool, 'ps', '--format={{.Names}} {{.Image}}']);
      return [...output.matchAll(/^([^\s,]+)\S* (.*)$/gm)].map(([, name, image]) => ({
        connection: `${tool}://${name}`,
        detail: image,
      }));
    },
  };
}
