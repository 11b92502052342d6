// Reads settings.json from the disk, in the same way for the app and the doctor.
import { messageOf } from '@shared/errors';
import { type Reading, readSettings, unreadable } from '@shared/settings/read';
import type { SettingProblem } from '@shared/settings/schema';
import { quote } from '@shared/wording';
import { readBytes } from './read-bytes';
import { bytesToText, type FileText } from './text';

/** Unicode, and the usual encoding of a file that is not. */
const EXPECTED = /^(UTF-|Windows-1252$)/;

export function settingsText(bytes: Buffer): FileText {
  const file = bytesToText(bytes);
  if (!file) throw new Error('it is not a text file');
  return file;
}

/** A few letters in a file of ASCII say little about their encoding, so the person is told of an unusual guess. */
function doubts({ encoding }: FileText, { values }: Reading): SettingProblem[] {
  if (EXPECTED.test(encoding)) return [];
  return Object.entries(values)
    .filter(([, value]) => /[^\0-\xff]/.test(JSON.stringify(value)))
    .map(([key]) => ({
      key,
      message: `${quote(key)} was read as ${encoding}, which is a guess. Save the file as UTF-8.`,
    }));
}

export function readSettingsFile(path: string, mac: boolean): Reading {
  try {
    const file = settingsText(readBytes(path) ?? Buffer.alloc(0));
    const reading = readSettings(file.text, mac);
    return { ...reading, problems: [...reading.problems, ...doubts(file, reading)] };
  } catch (error) {
    return unreadable(`The file cannot be read (${messageOf(error)}).`);
  }
}
