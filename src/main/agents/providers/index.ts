// The list of providers' folders. Their facts are listed in `@shared/providers`.
import type { KnownProvider } from '@shared/providers';
import type { Dialect } from './acp/dialect';
import type { Adapter } from './adapter';
import { claude } from './claude';
import { codex } from './codex';
import { copilot } from './copilot';
import { gemini } from './gemini';
import { opencode } from './opencode';
import type { Records } from './records';
import type { TextInterface } from './text-interface';

interface Integration {
  textInterface: TextInterface;
  adapter: Adapter;
  records: Records;
  /** If it speaks the Agent Client Protocol. An agent in the settings may turn out to be this provider. */
  dialect?: Dialect;
}

export const INTEGRATIONS: Record<KnownProvider, Integration> = { claude, codex, gemini, copilot, opencode };
