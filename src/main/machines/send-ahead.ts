// Dropbear takes a command of at most 9,000 bytes. kubectl puts one in a URL, which nginx in front of a cluster limits
// to 8 KiB. The hooks alone are longer. So a long script goes ahead, on the input of a short command that keeps it in
// a file, and the real command only reads and deletes that file.
import { singleQuote } from '@system/paths';
import type { Launch } from '../terminal/hooks/inject';
import { throughAnyShell } from '../terminal/hooks/quote';
import type { RemoteScript } from './kind';
import { runToEnd } from './run';

const COMMAND_BYTES = 8000;
/** Its answer is on a line of its own, since the login shell's start-up files may print too. */
const KEEP = `_text=$(cat; echo .)
for _in in "\${TMPDIR:-/tmp}" /dev/shm "$HOME"; do _file=$(mktemp "$_in/tandem.XXXXXX") || continue
printf %s "\${_text%.}" >"$_file" && printf '\\nkept in %s\\n' "$_file" && exit; rm -f "$_file"; done`;

/** The script itself if it is short, or if the host has nowhere to keep it. */
export async function sendAhead(
  launch: (script: RemoteScript) => Launch,
  script: string,
  signal: AbortSignal,
): Promise<string> {
  if (throughAnyShell(script).length <= COMMAND_BYTES) return script;
  const { output } = await runToEnd(launch({ script: KEEP, tty: false }), { input: script, signal });
  const file = /^kept in (.+)$/m.exec(output)?.[1];
  return file ? `eval "$(cat ${singleQuote(file)}; rm -f ${singleQuote(file)})"` : script;
}
