// Finds the file that a path in a program's output means.
import { type Host, pathsOf } from '@system/system';

export function locateFile(host: Host, directory: string, text: string): string | undefined {
  const paths = pathsOf(host);
  const tilde = host.os === 'windows' ? /^~(?=[\\/])/ : /^~(?=\/)/;
  const expanded = text.replace(tilde, () => host.home);
  const path = paths.resolve(directory, expanded);
  // Merely looking at `\\server\share` signs in to that server, so printed text may not name a new one.
  const { root } = paths.parse(path);
  if (root.startsWith('\\\\') && root !== paths.parse(paths.resolve(directory)).root) return undefined;
  return host.isFile(path) ? path : undefined;
}
