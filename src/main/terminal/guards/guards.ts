// Puts the guards into an environment. The TANDEM_GUARD_ variables tell the shells' hooks what to put back before
// each command, and a Tandem started from such a shell what to take out.
import { messageOf } from '@shared/errors';
import type { Guard } from '@shared/state';
import { prependPath } from '@system/environment';
import type { Common } from '../../storage/common';
import { installGithubGuard, installPublishGuard } from './files';

type Variables = Record<string, string>;

export interface GuardOptions extends Common<'system' | 'notices' | 'settings'> {
  /** The folder that has the `tandem` command. */
  binFolder: string;
  guardsFolder: string;
}

const GITHUB_TOKEN = /^(GH|GITHUB)_(ENTERPRISE_)?TOKEN$/i;

const APPLY: Record<Guard, (options: GuardOptions, env: Variables) => Variables> = {
  publish({ system, guardsFolder, binFolder }, env) {
    const { setting, wrapper } = installPublishGuard(system, guardsFolder, binFolder);
    // `git -c` passes its settings on in this variable. Profiles leave it alone, and it wins over GIT_CONFIG_COUNT.
    const GIT_CONFIG_PARAMETERS = [env.GIT_CONFIG_PARAMETERS, setting].filter(Boolean).join(' ');
    const guarded = { ...env, GIT_CONFIG_PARAMETERS, TANDEM_GUARD_CONFIG: setting };
    // Windows programs cannot start a script in git's place.
    if (system.os === 'windows') return guarded;
    return { ...prependPath(system, guarded, wrapper), TANDEM_GUARD_PATH: wrapper };
  },
  github({ guardsFolder }, env) {
    const config = installGithubGuard(guardsFolder);
    const kept = Object.entries(env).filter(([name]) => !GITHUB_TOKEN.test(name));
    return { ...Object.fromEntries(kept), GH_CONFIG_DIR: config, TANDEM_GUARD_GH: config };
  },
};

/** Applies the guards that the settings ask for, and says which ones took. */
export function withGuards(
  options: GuardOptions,
  unguarded: Variables,
  wanted: readonly Guard[] = ['publish', 'github'],
): { env: Variables; guards: Guard[] } {
  let env = unguarded;
  const guards: Guard[] = [];
  for (const guard of wanted) {
    const setting = `guards.${guard}` as const;
    if (!options.settings()[setting]) continue;
    try {
      env = APPLY[guard](options, env);
      guards.push(guard);
      options.notices.withdraw(setting);
    } catch (error) {
      const text = `Could not write to ${options.guardsFolder} (${messageOf(error)}), so shells start without the ${guard} guard.`;
      options.notices.post(
        setting,
        'warning',
        text,
        () => !options.settings()[setting] || APPLY[guard](options, unguarded),
      );
    }
  }
  return { env, guards };
}
