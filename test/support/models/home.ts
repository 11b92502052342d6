// Sets a temporary HOME up so that the real agent CLIs start without questions and talk only to a scripted model.
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';

const KEY = 'dummy-key-for-a-scripted-model';

function write(path: string, content: string | object): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content, null, 2));
}

function prepareClaude(home: string, url: string, folders: string[]): Record<string, string> {
  write(join(home, '.claude.json'), {
    hasCompletedOnboarding: true,
    hasSeenAutoDefaultNudge: true,
    // It knows a key by its last 20 characters.
    customApiKeyResponses: { approved: [KEY.slice(-20)], rejected: [] },
    projects: Object.fromEntries(folders.map((folder) => [folder, { hasTrustDialogAccepted: true }])),
  });
  write(join(home, '.claude/settings.json'), { permissions: { defaultMode: 'default' } });
  return {
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: KEY,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: '1',
    DISABLE_TELEMETRY: '1',
    DISABLE_AUTOUPDATER: '1',
    DISABLE_ERROR_REPORTING: '1',
  };
}

function prepareCodex(home: string, url: string, folders: string[]): Record<string, string> {
  const lines = [
    'model = "scripted"',
    'model_provider = "scripted"',
    'check_for_update_on_startup = false',
    '[tui]\nshow_tooltips = false',
    '[analytics]\nenabled = false',
    '[feedback]\nenabled = false',
    '[features]\nplugins = false\napps = false\ndaemon_auto_start = false\ndaemon_updates = false',
    `[model_providers.scripted]\nname = "Scripted"\nbase_url = "${url}/v1"\nenv_key = "SCRIPTED_MODEL_KEY"`,
    ...folders.map((folder) => `[projects.${JSON.stringify(folder)}]\ntrust_level = "trusted"`),
  ];
  write(join(home, '.codex/config.toml'), `${lines.join('\n')}\n`);
  return { SCRIPTED_MODEL_KEY: KEY };
}

function prepareGemini(home: string, url: string): Record<string, string> {
  write(join(home, '.gemini/settings.json'), {
    security: { auth: { selectedType: 'gemini-api-key' } },
    general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
    privacy: { usageStatisticsEnabled: false },
    telemetry: { enabled: false },
    // A named model spares the request that would choose one.
    model: { name: 'gemini-2.5-flash' },
  });
  return {
    GOOGLE_GEMINI_BASE_URL: url,
    GEMINI_API_KEY: KEY,
    GEMINI_CLI_TRUST_WORKSPACE: 'true',
    GEMINI_CLI_NO_RELAUNCH: 'true',
  };
}

function prepareCopilot(
  home: string,
  url: string,
  folders: string[],
  programs: string,
): Record<string, string> {
  write(join(home, '.copilot/config.json'), { trustedFolders: folders });
  return {
    COPILOT_PROVIDER_BASE_URL: url,
    COPILOT_PROVIDER_TYPE: 'anthropic',
    COPILOT_PROVIDER_API_KEY: KEY,
    COPILOT_MODEL: 'claude-sonnet-4.5',
    COPILOT_OFFLINE: 'true',
    // It unpacks 235 MB at its first start in each home.
    COPILOT_PKG_CACHE_HOME: join(programs, '../unpacked'),
  };
}

function prepareOpenCode(home: string, url: string): Record<string, string> {
  write(join(home, '.config/opencode/opencode.json'), {
    model: 'anthropic/claude-sonnet-4-5',
    enabled_providers: ['anthropic'],
    provider: { anthropic: { options: { baseURL: `${url}/v1` } } },
    snapshot: false,
  });
  return {
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    OPENCODE_DISABLE_AUTOUPDATE: '1',
    OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
    OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
  };
}

/**
 * Writes each CLI's config under `home`, trusting it and `folders`, and gives the variables that they need.
 * The same go into `.bash_profile`, as a user's would, so a Tandem with this HOME needs nothing more.
 */
export function prepareAgentHome(home: string, url: string, folders: string[] = []): Record<string, string> {
  const programs = process.env.TANDEM_TEST_AGENTS;
  if (!programs) throw new Error('TANDEM_TEST_AGENTS is not set; run the tests through npm.');
  const trusted = [home, ...folders];
  const env = {
    ...prepareClaude(home, url, trusted),
    ...prepareCodex(home, url, trusted),
    ...prepareGemini(home, url),
    ...prepareCopilot(home, url, trusted, programs),
    ...prepareOpenCode(home, url),
    // Whatever a CLI would still fetch from elsewhere ends at the same server.
    HTTPS_PROXY: url,
    NO_PROXY: '127.0.0.1,localhost',
  };
  const PATH = `${programs}${delimiter}${process.env.PATH}`;
  const exports = Object.entries(env).map(([name, value]) => `export ${name}='${value}'\n`);
  appendFileSync(join(home, '.bash_profile'), `${exports.join('')}export PATH='${programs}':"$PATH"\n`);
  return { ...env, HOME: home, PATH };
}
