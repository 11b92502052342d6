// Where a shell runs, and the names that say so. Every part of a name becomes an argument, so each has a strict form.
import { RequestError } from './errors';

export const LOCAL = 'local';
export const CONNECTION_CHARS = 300;

/** `name` is its one spelling, which is what is stored, compared and shown. */
export type Remote = { name: string } & (
  | { kind: 'ssh'; user: string | undefined; host: string; port: number | undefined }
  | { kind: 'wsl'; distro: string }
  | { kind: 'docker' | 'podman'; container: string }
  | { kind: 'k8s'; namespace: string; pod: string; container: string | undefined }
);

const WORD = /^\w[\w.-]*$/;
/** A user's name may itself hold an `@`, as in a directory service. */
const SSH = /^(?:(\w[\w.@+-]*)@)?(?:\[([\da-f]*:[\da-f:.]+)\]|(\w[\w.+-]*))(?::([^:]*))?$/i;
const FORMS = {
  ssh: '[user@]host[:port], with an IPv6 address in brackets',
  wsl: 'wsl://distro',
  docker: 'docker://container',
  podman: 'podman://container',
  k8s: 'k8s://namespace/pod[/container]',
};

const refusal = (cause: string): RequestError => new RequestError(400, `connection: ${cause}.`);

function checkCharacters(name: string): void {
  if (name.length > CONNECTION_CHARS) throw refusal(`a name may have at most ${CONNECTION_CHARS} characters`);
  if (name.startsWith('-')) throw refusal('a name must not start with "-"');
  if (/[\s\p{C}]/u.test(name)) throw refusal('a name must not contain whitespace or control characters');
  const [odd] = /[^\w.@:/+[\]-]/u.exec(name) ?? [];
  if (odd) throw refusal(`a name must not contain ${JSON.stringify(odd)}`);
}

function parseSsh(text: string): Remote {
  const [, user, address, alias, digits] = SSH.exec(text) ?? [];
  const host = address ?? alias;
  if (!host) throw refusal(`"${text}" is not of the form ${FORMS.ssh}`);
  const port = digits === undefined ? undefined : Number(digits);
  if (port !== undefined && !(/^[1-9]\d*$/.test(digits ?? '') && port <= 65_535))
    throw refusal(`the port in "${text}" must be a number from 1 to 65535`);
  return { kind: 'ssh', name: text, user, host, port };
}

/** Nothing for this machine. A bad name is a 400. */
export function parseConnection(name: string | null | undefined): Remote | undefined {
  if (!name || name === LOCAL) return undefined;
  checkCharacters(name);
  const [, kind, rest = ''] = /^([^:/]*):\/\/(.*)$/.exec(name) ?? [];
  if (kind === undefined) return parseSsh(name);
  if (kind !== 'wsl' && kind !== 'docker' && kind !== 'podman' && kind !== 'k8s')
    throw refusal(`"${kind}://" is not known; use one of ${Object.values(FORMS).join('; ')}`);
  const parts = rest.split('/');
  const [first = '', pod = '', container] = parts;
  const count = kind === 'k8s' ? [2, 3] : [1];
  if (!count.includes(parts.length) || !parts.every((part) => WORD.test(part)))
    throw refusal(`"${name}" is not of the form ${FORMS[kind]}`);
  if (kind === 'k8s') return { kind, name, namespace: first, pod, container };
  return kind === 'wsl' ? { kind, name, distro: first } : { kind, name, container: first };
}

/** tmux does not run on Windows, and a container's shell ends with the container. */
export function canOutliveQuit(os: string, remote: Remote | undefined): boolean {
  return remote ? remote.kind === 'ssh' : os !== 'windows';
}

/** Whether a pane's own process can. A conversation has none, though its drawer can be durable. */
export function canBeDurable(os: string, view: string, remote: Remote | undefined): boolean {
  return view === 'term' && canOutliveQuit(os, remote);
}

export function isConnectionName(name: string): boolean {
  try {
    return parseConnection(name) !== undefined;
  } catch (error) {
    if (error instanceof RequestError) return false;
    throw error;
  }
}

/** There an agent acts with the person's identity on other people's machines. */
export function needsConsent(remote: Remote | undefined): remote is Remote & { kind: 'ssh' | 'k8s' } {
  return remote?.kind === 'ssh' || remote?.kind === 'k8s';
}
