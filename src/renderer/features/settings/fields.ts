// Where each setting appears on the page. Its control, limits and description come from its schema.
import type { SettingKey } from '@shared/settings/schema';
import type { SectionId } from '../../workbench/settings-sections';

interface Field {
  section: SectionId;
  label: string;
  placeholder?: string;
  /** Its text is masked. */
  secret?: true;
}

/** In the order shown. A setting that is missing here does not compile. */
export const FIELDS: Record<SettingKey, Field> = {
  'theme.mode': { section: 'appearance', label: 'Mode' },
  'theme.dark': { section: 'appearance', label: 'Dark theme' },
  'theme.light': { section: 'appearance', label: 'Light theme' },
  'font.family': { section: 'appearance', label: 'Font', placeholder: 'JetBrains Mono' },
  'font.size': { section: 'appearance', label: 'Font size' },
  'font.ligatures': { section: 'appearance', label: 'Ligatures' },
  'keyboard.tmuxPrefix': { section: 'keys', label: 'tmux keys', placeholder: 'Off. For example: Ctrl+B' },
  'shell.durable': { section: 'terminal', label: 'Keep running after quit' },
  'terminal.scrollback': { section: 'terminal', label: 'Scrollback' },
  'terminal.screenReader': { section: 'terminal', label: 'Screen-reader mode' },
  'terminal.optionIsMeta': { section: 'terminal', label: 'Option acts as Alt' },
  'notifications.enabled': { section: 'notifications', label: 'On this computer' },
  'webhook.url': {
    section: 'notifications',
    label: 'Webhook URL',
    placeholder: 'https://ntfy.example/topic',
  },
  'webhook.token': { section: 'notifications', label: 'Webhook token', placeholder: 'None', secret: true },
  'shell.program': { section: 'shell', label: 'Program', placeholder: 'Your login shell' },
  'shell.args': { section: 'shell', label: 'Arguments', placeholder: 'None' },
  'shell.shared': { section: 'shell', label: 'Shared shell', placeholder: 'Your login shell' },
  'shell.integration': { section: 'shell', label: 'Shell integration' },
  'history.enabled': { section: 'shell', label: 'Keep history' },
  'agents.acp': { section: 'agents', label: 'Other agents' },
  'agents.rules': {
    section: 'agents',
    label: 'Status rules',
    placeholder: 'For example:\nmy-agent working footer esc to stop',
  },
  'attachments.inlineCount': { section: 'agents', label: 'Inline attachments' },
  'attachments.inlineMegabytes': { section: 'agents', label: 'Inline budget' },
  'guards.publish': { section: 'agents', label: 'Publish guard' },
  'guards.github': { section: 'agents', label: 'GitHub guard' },
  'worktrees.folder': { section: 'agents', label: 'Worktrees', placeholder: 'Beside the repository' },
  'voice.transcriber': {
    section: 'voice',
    label: 'Transcriber',
    placeholder: 'For example:\nwhisper-cli\n--model\n~/models/ggml-base.en.bin\n--no-timestamps\n{file}',
  },
  'voice.speaker': { section: 'voice', label: 'Speech command', placeholder: "The system's voice" },
  'editor.command': {
    section: 'editor',
    label: 'Editor command',
    placeholder: 'For example:\ncode\n--goto\n{file}:{line}:{column}',
  },
  'processes.spare': { section: 'spared', label: 'Programs to leave running', placeholder: 'None' },
  'ssh.config': { section: 'connections', label: 'SSH config', placeholder: '~/.ssh/config' },
  'remote.host': { section: 'phones', label: 'Address', placeholder: 'Every interface' },
  'remote.port': { section: 'phones', label: 'Port' },
  'remote.publicUrl': { section: 'phones', label: 'Public URL', placeholder: 'None' },
  'remote.certificate': { section: 'phones', label: 'Certificate', placeholder: 'Self-signed' },
  'remote.key': { section: 'phones', label: 'Private key', placeholder: 'In the same file' },
};
