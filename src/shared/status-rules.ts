// Rules that read an agent's state from its terminal, for an agent that reports none. A rule is plain text to look for.

export interface StatusRule {
  /** What `tandem doctor` calls it. */
  name: string;
  /** `opening` is a question about trust or a login, which is looked for only before the first turn. */
  status: 'idle' | 'working' | 'needs_input' | 'opening';
  /** A rule matches if each of its texts is in its place. The footer is the screen's last few lines with words. */
  title?: string;
  screen?: string;
  footer?: string;
  /** The row that the cursor is on. A question that has been answered stays on a scrolling screen, but not there. */
  cursor?: string;
  /** No other program shows this title, so it holds also where the agent cannot be seen, as behind ssh. */
  anywhere?: true;
}

const WRITTEN =
  /^\s*(\S+)\s+(idle|working|needs_input)\s+(title|screen|footer|cursor)\s+(?=.*[^\s\u2500-\u259f])(\S.*?)\s*$/i;

/** A rule as the setting `agents.rules` has it: `PROGRAM STATUS PLACE TEXT`. */
export function parseRule(line: string): { program: string; rule: StatusRule } | undefined {
  const [, program, status = '', place = '', text] = WRITTEN.exec(line) ?? [];
  if (!program) return undefined;
  const rule = { name: line.trim(), status: status.toLowerCase(), [place.toLowerCase()]: text } as StatusRule;
  return { program: program.toLowerCase(), rule };
}
