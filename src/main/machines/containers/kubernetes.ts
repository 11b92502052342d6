// A pod, through `kubectl` and its current context.
import type { Remote } from '@shared/connection';
import type { ConnectionKind, LocalTools } from '../kind';
import { lastWords } from '../run';

type Pod = Extract<Remote, { kind: 'k8s' }>;

/** A sidecar is an init container, and `kubectl debug` adds an ephemeral one. */
const STATE =
  '{.status.phase} {.spec.containers[*].name} {.spec.initContainers[*].name} {.spec.ephemeralContainers[*].name}';
const KILLED = 137;

async function faultOf({ namespace, pod, container }: Pod, tools: LocalTools): Promise<string | undefined> {
  const ran = await tools.run([
    'kubectl',
    'get',
    'pod',
    `--namespace=${namespace}`,
    `--output=jsonpath=${STATE}`,
    pod,
  ]);
  if (ran.errors.includes('(NotFound)')) return `There is no pod ${pod} in the namespace ${namespace}.`;
  if (ran.code !== 0)
    return `kubectl cannot see the pod ${pod} (${lastWords(ran) || 'the cluster did not answer'}).`;
  const [phase, ...containers] = ran.output.trim().split(/ +/);
  if (phase !== 'Running') return `The pod ${pod} is not running; its phase is ${phase}.`;
  return container && !containers.includes(container)
    ? `The pod ${pod} has no container ${container}; it has ${containers.join(', ')}.`
    : undefined;
}

export const kubernetes: ConnectionKind<Pod> = {
  hasLogin: false,
  needsShortCommands: true,
  argv: ({ namespace, pod, container }, { script, tty }) => [
    'kubectl',
    'exec',
    tty ? '-it' : '-i',
    // Or it adds a line about the container that it chose to every job's output.
    '--quiet',
    `--namespace=${namespace}`,
    ...(container ? [`--container=${container}`] : []),
    pod,
    '--',
    'sh',
    '-c',
    script,
  ],

  whyUnreachable: faultOf,

  // A pod stays "Running" while its container is restarted.
  whyEnded: async (remote, code, tools) =>
    code === 0
      ? undefined
      : ((await faultOf(remote, tools)) ??
        (code === KILLED
          ? `The shell in ${remote.pod} was killed, as when its container stops.`
          : undefined)),
};
