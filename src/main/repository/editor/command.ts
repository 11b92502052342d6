// Which editor the user has, and the arguments that open a file in it. No shell ever reads them.
import { RequestError } from '@shared/errors';
import { findProgram } from '@system/programs';
import { type Environment, type System, variable } from '@system/system';
import { describeEditor, FALLBACK_EDITORS } from './known';

export interface Place {
  /** Absolute, so that no editor takes it for an option. */
  file: string;
  line?: number | undefined;
  column?: number | undefined;
}

export interface EditorCommand {
  program: string;
  args: string[];
  /** Otherwise it needs a terminal. */
  windowed: boolean;
}

export function editorCommand(
  system: System,
  env: Environment,
  setting: readonly string[],
  { file, line, column }: Place,
  /** The person is at a browser, and would not see a window on this machine. */
  remote = false,
): EditorCommand {
  const [program, ...given] = chooseEditor(system, env, setting, remote);
  const { windowed, place } = describeEditor(program);
  const complete = given.some((word) => word.includes('{file}'));
  // With no line asked for, the editor may go back to where the file was last left.
  const placed = line !== undefined && !given.some((word) => word.includes('{line}'));
  const template = complete ? given : [...given, ...(placed ? place : ['{file}'])];
  const values = { file, line: String(line ?? 1), column: String(column ?? 1) };
  const args = template.map((word) =>
    word.replace(/\{(file|line|column)\}/g, (_, name: keyof typeof values) => values[name]),
  );
  return { program, args, windowed };
}

function chooseEditor(
  system: System,
  env: Environment,
  setting: readonly string[],
  remote: boolean,
): [string, ...string[]] {
  const [chosen] = setting;
  const usable = (name: string): boolean => !remote || !describeEditor(name).windowed;
  if (chosen !== undefined && usable(chosen)) {
    const program = findProgram(system, chosen, env);
    if (program) return [program, ...setting.slice(1)];
    throw new RequestError(409, `The setting editor.command names "${chosen}", which was not found.`);
  }
  const named = ['VISUAL', 'EDITOR'].flatMap((name) => {
    const text = variable(system, env, name)?.trim();
    // A path with spaces is often left unquoted.
    return text ? [[text], splitWords(text)] : [];
  });
  for (const [name, ...args] of [...named, ...FALLBACK_EDITORS.map((editor) => [editor])]) {
    const program = name && findProgram(system, name, env);
    if (program && usable(program)) return [program, ...args];
  }
  throw new RequestError(
    409,
    `No editor${remote ? ' that runs in a terminal' : ''} was found. Name yours in the setting editor.command.`,
  );
}

/** Quotes group words and `\ ` is a space. Other backslashes stay, for Windows paths. */
function splitWords(text: string): string[] {
  return (text.match(/(?:"[^"]*"|'[^']*'|\\ |\S)+/g) ?? []).map((word) =>
    word.replace(/"([^"]*)"|'([^']*)'|\\( )/g, '$1$2$3'),
  );
}
