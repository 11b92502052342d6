// Reading and changing settings.json.
import { z } from 'zod';
import { SettingProblem, Settings } from '../settings/schema';
import { type Declaration, Nothing } from './declare';

export const SettingsAnswer = z.object({
  path: z.string(),
  values: Settings,
  keys: z.record(z.string(), z.string().nullable().optional()).describe('Your own shortcuts, by command id.'),
  written: z.array(z.string()).describe('The keys that the file has.'),
  problems: z.array(SettingProblem),
});

export const settingsOperations = {
  'settings.get': {
    route: 'GET /api/v1/settings',
    summary: 'Give the settings in effect, and what is wrong in settings.json',
    input: Nothing,
    output: SettingsAnswer,
  },
  'settings.update': {
    route: 'PATCH /api/v1/settings',
    summary:
      'Edit settings.json, creating it if need be; 409 while it has a syntax error or cannot be written',
    // Strict, so that a setting sent outside `set` is refused and not ignored.
    input: z.strictObject({
      set: z.record(z.string(), z.unknown()).default({}).describe('Values, by their keys in settings.json.'),
      reset: z.array(z.string()).default([]).describe('Keys to take out of the file.'),
    }),
    output: SettingsAnswer,
  },
} as const satisfies Record<string, Declaration>;
