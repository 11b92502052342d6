// Finds the file that a path in a program's output means.
import { type System, pathsOf } from '@system/system';

export function locateFile(system: System, directory: string, text: string): string | undefined {
  const paths = pathsOf(system);
  const tilde = system.os === 'windows' ? /^~(?=[\\/])/ : /^~(?=\/)/;
  const expanded = text.replace(tilde, () => system.home);
  const path = paths.resolve(directory, expanded);
  // Merely looking at `\\server\share` signs in to that server, so printed text may not name a new one.
  const { root } = paths.parse(path);
  if (root.startsWith('\\\\') && root !== paths.parse(paths.resolve(directory)).root) return undefined;
  return system.isFile(path) ? path : undefined;
}
