// Codex has an approval policy and a sandbox. Tandem's modes are the pairs that Codex's own menu offers.
import { lookUp } from '@shared/look-up';
import type { Config, Thread } from './protocol';

const MODES = {
  default: { approvalPolicy: 'on-request', sandbox: 'read-only', type: 'readOnly' },
  auto: { approvalPolicy: 'on-request', sandbox: 'workspace-write', type: 'workspaceWrite' },
  fullAccess: { approvalPolicy: 'never', sandbox: 'danger-full-access', type: 'dangerFullAccess' },
};

/** Nothing if the person's settings make some other pair, or let a model answer in their place. */
export function modeOf({ approvalPolicy, approvalsReviewer = 'user', sandbox }: Thread): string | undefined {
  const [id] =
    Object.entries(MODES).find(
      ([, mode]) => mode.approvalPolicy === approvalPolicy && mode.type === sandbox.type,
    ) ?? [];
  return approvalsReviewer === 'user' ? id : undefined;
}

/** As a thread is started or resumed. */
export function threadFields(id: string | null | undefined): Record<string, string> {
  const mode = lookUp(MODES, id ?? '');
  return mode
    ? { approvalPolicy: mode.approvalPolicy, sandbox: mode.sandbox, approvalsReviewer: 'user' }
    : {};
}

/** As a turn is started. A turn takes a whole policy, so the person's settings for their folder must be repeated. */
export function turnFields(id: string | undefined, { sandbox_workspace_write: own }: Config): object {
  const mode = lookUp(MODES, id ?? '');
  if (!mode) return {};
  const sandboxPolicy = {
    type: mode.type,
    ...(mode === MODES.auto && {
      writableRoots: own?.writable_roots ?? [],
      networkAccess: own?.network_access ?? false,
      excludeTmpdirEnvVar: own?.exclude_tmpdir_env_var ?? false,
      excludeSlashTmp: own?.exclude_slash_tmp ?? false,
    }),
  };
  return { approvalPolicy: mode.approvalPolicy, approvalsReviewer: 'user', sandboxPolicy };
}
