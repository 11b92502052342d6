// Every setting: its key in settings.json, what it accepts, its default and its description.
import { z } from 'zod';
import type { UserKeys } from '../shortcuts';
import { parseRule } from '../status-rules';
import { Argv, SystemText } from '../system-text';
import { themeIds } from '../themes';
import { prefixOf } from '../tmux-keys';
import { quote } from '../wording';
import { DEFAULT_SPARED } from './spared';

export const Settings = z.object({
  'theme.mode': z
    .enum(['system', 'dark', 'light'])
    .default('system')
    .describe('Follow the system, or stay dark or light.'),
  'theme.dark': z.enum(themeIds('dark')).default('tandem-dark').describe('The colours in dark mode.'),
  'theme.light': z.enum(themeIds('light')).default('tandem-light').describe('The colours in light mode.'),
  'font.family': z
    .string()
    .max(200)
    // A name copied from a web page may have no-break spaces, and would then match no font.
    .overwrite((name) => name.replaceAll(/\s+/g, ' ').trim())
    .default('')
    .describe('An installed monospace font. Empty means the bundled JetBrains Mono.'),
  'font.size': z.number().min(6).max(72).default(13).describe('In pixels.'),
  'font.ligatures': z
    .boolean()
    .default(false)
    .describe('Joins symbols such as => and != in terminals, if the font can.'),
  'keyboard.tmuxPrefix': z
    .string()
    .trim()
    .refine(
      (text) => text === '' || prefixOf(text, false),
      'must be one key with Ctrl or Alt, such as "Ctrl+B", or empty',
    )
    .default('')
    .describe("The key after which tmux's keys work, such as Ctrl+B or C-a. Empty turns them off."),
  'shell.program': SystemText.default('').describe(
    'The shell for your own panes. Empty means your login shell.',
  ),
  'shell.args': z
    .array(SystemText)
    .default([])
    .describe("That shell's arguments. With none, it starts as a login shell."),
  'shell.shared': SystemText.default('').describe(
    'The shell that agents get, here and on SSH hosts that have it. Empty means your login shell, or a stand-in.',
  ),
  'shell.integration': z
    .boolean()
    .default(true)
    .describe('Adds hooks to your own panes, for command marks and history. Shared shells always have them.'),
  'history.enabled': z
    .boolean()
    .default(true)
    .describe('Stores each command, with who ran it and how it ended. Turning it off keeps what is stored.'),
  'terminal.scrollback': z.int().min(0).max(100_000).default(5000).describe('Lines kept above the screen.'),
  'shell.durable': z
    .boolean()
    .default(false)
    .describe(
      'New terminal panes live in tmux, here or on their SSH host, and are still running at the next start.',
    ),
  'terminal.screenReader': z
    .boolean()
    .default(false)
    .describe("Lets a screen reader read and follow terminals' text."),
  'terminal.optionIsMeta': z
    .boolean()
    .default(false)
    .describe('On macOS, Option acts as Alt and types no special characters.'),
  'notifications.enabled': z
    .boolean()
    .default(true)
    .describe('A system notification when a pane that is out of sight needs you, finishes or fails.'),
  'webhook.url': SystemText.default('').describe(
    'An ntfy topic’s URL, which tells your phone when a pane needs you, is done or fails. Empty sends nothing.',
  ),
  'webhook.token': SystemText.default('').describe('An access token, if the topic needs one.'),
  'agents.acp': z
    .record(z.string().trim().min(1).max(60), Argv)
    .default({})
    .describe(
      'More agents for conversations: a name, and the command that speaks the Agent Client Protocol.',
    ),
  'agents.rules': z
    .array(z.string())
    .superRefine((lines, context) => {
      const faulty = lines.find((line) => !parseRule(line));
      if (faulty === undefined) return;
      const form =
        'a program, then idle, working or needs_input, then title, screen, footer or cursor, then a text';
      context.addIssue({ code: 'custom', message: `has ${quote(faulty)}, but a rule is ${form}` });
    })
    .default([])
    .describe(
      'How to tell the status of other agents: a program, a status (idle, working or needs_input), a place (title, screen, footer or cursor) and the text that shows there.',
    ),
  'attachments.inlineCount': z
    .int()
    .min(0)
    .max(100)
    .default(20)
    .describe('How many images and PDFs of one message the model is shown. It opens the rest by path.'),
  'attachments.inlineMegabytes': z
    .int()
    .min(0)
    .max(1000)
    .default(50)
    .describe('How many MB of those, as base64, one conversation may hold.'),
  'guards.publish': z
    .boolean()
    .default(true)
    .describe('In shells that agents can use, git refuses to push commits that have a secret in them.'),
  'guards.github': z
    .boolean()
    .default(false)
    .describe('In shells that agents can use, gh does not have your GitHub login.'),
  'worktrees.folder': SystemText.default('').describe(
    'Where new git worktrees go. Empty means a folder beside each repository.',
  ),
  'editor.command': z
    .array(SystemText)
    .default([])
    .describe(
      'Opens a file:line link, with {file}, {line} and {column} filled in. Empty means your usual editor.',
    ),
  'voice.transcriber': z
    .array(SystemText)
    .default([])
    .describe('Prints the words in a WAV file, whose path is filled in for {file}. Voice mode needs one.'),
  'voice.speaker': z
    .array(SystemText)
    .default([])
    .describe("Says aloud the text on its standard input. Empty means the system's voice."),
  'processes.spare': z
    .array(SystemText)
    .default([...DEFAULT_SPARED])
    .describe('Programs that are left running when the pane that started them closes.'),
  'ssh.config': SystemText.default('').describe('A config file for ssh to read in place of ~/.ssh/config.'),
  'remote.host': SystemText.default('').describe(
    'The address that devices connect to. Empty means every interface.',
  ),
  'remote.port': z
    .int()
    .min(0)
    .max(65_535)
    .default(0)
    .describe('The port that devices connect to. 0 picks a free one and keeps it.'),
  'remote.publicUrl': z
    .string()
    .trim()
    .refine(
      (text) =>
        text === '' || (/^https?:\/\/[^\s/\\?#@]+\/?$/i.test(text) && z.url().safeParse(text).success),
      'must be an address with no path, such as "https://tandem.example.com"',
    )
    .default('')
    .describe(
      'Where a proxy or Tailscale serves Tandem. With a loopback address and no certificate of your own, Tandem speaks plain HTTP to it.',
    ),
  'remote.certificate': SystemText.default('').describe(
    "A PEM file with your own certificate and its chain. Empty means Tandem's self-signed one.",
  ),
  'remote.key': SystemText.default('').describe(
    "A PEM file with that certificate's private key. Empty means that it is in the same file.",
  ),
});
export type Settings = z.infer<typeof Settings>;
export type SettingKey = keyof Settings;

export const SETTING_KEYS = Object.keys(Settings.shape) as SettingKey[];
export const DEFAULT_SETTINGS: Settings = Settings.parse({});

export const SettingProblem = z.object({
  key: z.string().optional().describe('Absent for a fault in the file as a whole, such as its syntax.'),
  line: z.int().optional().describe('Counted from 1. Absent when the file cannot be read.'),
  message: z.string(),
});
export type SettingProblem = z.infer<typeof SettingProblem>;

export interface SettingsState {
  path: string;
  values: Settings;
  keys: UserKeys;
  /** Every key that the file has, whether or not its value is good. */
  written: string[];
  problems: SettingProblem[];
}

/** A problem in the form that editors and terminals make a link of. */
export function problemText(file: string, { line, message }: SettingProblem): string {
  return `${file}${line ? `:${line}` : ''}: ${message}`;
}
