// Reads settings.json. A bad value falls back alone.
import { existsSync, readFileSync } from 'node:fs';
import { parse } from 'jsonc-parser';
import { Settings, type SettingsState } from '@shared/settings/schema';
import { Signal } from '@shared/signal';

export class SettingsFile {
  readonly changed = new Signal();
  readonly state: SettingsState;

  constructor(path: string) {
    const found: Record<string, unknown> = existsSync(path) ? (parse(readFileSync(path, 'utf8')) ?? {}) : {};
    const valid = Object.entries(Settings.shape).flatMap(([key, schema]) =>
      schema.safeParse(found[key]).success ? [[key, found[key]]] : [],
    );
    this.state = { path, values: Settings.parse(Object.fromEntries(valid)), problems: [] };
  }

  close(): void {}

  get values(): Settings {
    return this.state.values;
  }
}
