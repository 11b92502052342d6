/** Where Tandem keeps its data, unless TANDEM_HOME says otherwise. The app and the command must agree on it. */
export function findDataFolder(
  platform: string,
  env: Readonly<Record<string, string | undefined>>,
  home: string,
): string {
  if (env.TANDEM_HOME) return env.TANDEM_HOME;
  if (platform === 'darwin') return `${home}/Library/Application Support/Tandem`;
  if (platform === 'win32') return `${env.LOCALAPPDATA || `${home}\\AppData\\Local`}\\Tandem`;
  return `${env.XDG_DATA_HOME || `${home}/.local/share`}/tandem`;
}

/** The content of instance.json. */
export interface InstanceAddress {
  url: string;
  key: string;
  pid: number;
  /** Its `CONTRACT`. */
  contract?: number;
}
