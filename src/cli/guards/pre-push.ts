// The publish guard's verdict on a push. It says where each secret is, and never what it is.
import { createHash } from 'node:crypto';
import { text } from 'node:stream/consumers';
import { messageOf } from '@shared/errors';
import { findSecrets } from '@system/secrets';
import { gitLines, Objects } from './git';
import { outgoing } from './outgoing';
import { scan } from './scan';

/** Tells the hook that the reason has been given. */
const REFUSED = 3;
/** Enough to act on, and short enough to read. */
const LISTED_FINDINGS = 20;
/** A server would hang up on a push that waited much longer. */
const SCAN_MINUTES = 5;

const ADVICE = `
Agent: take each secret out of the commit that added it (amend or rebase: a later
commit that deletes it is not enough), then push again. Do not bypass the guard or
allow a finding yourself. If one looks harmless, ask the person.
Person: to allow a false positive in this repository, run
  git config --add tandem.allowSecret ID`;

async function allowedIds(): Promise<Set<string>> {
  const entries = await gitLines(['config', '--list']);
  return new Set(entries.flatMap((entry) => /^tandem\.allowsecret=(\w+)$/.exec(entry)?.[1] ?? []));
}

/** A file's name may have control characters in it, or a secret. */
function printable(path: string): string {
  let shown = path;
  for (const { secret } of findSecrets(path, path)) shown = shown.replaceAll(secret, '***');
  return shown.replaceAll(/\p{Cc}/gu, '?');
}

async function listFindings(remote: string, url: string): Promise<string[]> {
  const push = { remote, url, refs: await text(process.stdin) };
  const allowed = await allowedIds();
  const [objects, earlier] = [new Objects(), new Objects()];
  const listed: string[] = [];
  try {
    for await (const item of outgoing(objects, push)) {
      for await (const { kind, secret, line } of scan(item, objects, earlier)) {
        const id = createHash('sha256').update(secret).digest('hex').slice(0, 12);
        if (allowed.has(id)) continue;
        if (listed.length === LISTED_FINDINGS) return [...listed, 'and more'];
        const place = item.path === undefined ? `message, line ${line}` : `${printable(item.path)}:${line}`;
        listed.push(`${item.origin.slice(0, 10)}  ${place}  ${kind} (ID ${id})`);
      }
    }
    return listed;
  } finally {
    objects.close();
    earlier.close();
  }
}

function refuseUnscanned(reason: string): never {
  console.error(`Tandem's publish guard could not scan this push, so nothing was pushed: ${reason}`);
  console.error('Agent: do not bypass the guard. Tell the person, who can push from a pane of their own.');
  process.exit(REFUSED);
}

export async function prePush(remote: string, url: string): Promise<void> {
  setTimeout(() => refuseUnscanned(`it took over ${SCAN_MINUTES} minutes`), SCAN_MINUTES * 60_000).unref();
  const findings = await listFindings(remote, url).catch((error: unknown) =>
    refuseUnscanned(messageOf(error)),
  );
  if (findings.length === 0) return;
  console.error("Tandem's publish guard refused this push, which would publish secrets:\n");
  console.error(findings.map((finding) => `  ${finding}`).join('\n'));
  console.error(ADVICE);
  process.exitCode = REFUSED;
}
