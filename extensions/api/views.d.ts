// The parts of Tandem's own interface that a client half may use. `pane` is always a pane's id.
import type { ComponentType } from 'react';

export interface TerminalProps {
  /** A private shell's id. */
  shell: string;
  /** For screen readers. */
  label: string;
  /** A hidden one still counts as watching, and the shell does not wait for it. */
  showing: boolean;
  /** It takes the keyboard whenever this is a new number other than 0. */
  focusRequest?: number;
  /** The shell has printed something while hidden. */
  onMissedOutput?: () => void;
  /** The shell has exited, or has gone with no exit code. Called once, and its last screen stays. */
  onEnded?: (exitCode: number | undefined) => void;
}

export interface JobRowProps {
  pane: string;
  /** The job's key. */
  job: string;
  /** Marks it as the chosen one. */
  current?: boolean;
  onOpen: () => void;
}

/** A command that a pane's agent ran. Its text is untrusted. */
export interface AgentCommand {
  /** Higher for a later one. In a conversation it is the id of the command's card. */
  id: number;
  command: string;
  /** Plain text: the last 16,000 characters. */
  output: string;
  /** The start of the output is left out. */
  truncated: boolean;
  /** `waiting` is for the person's approval or password. `unfinished` means that the agent went on while it still ran. */
  status:
    | 'running'
    | 'waiting'
    | 'done'
    | 'failed'
    | 'denied'
    | 'interrupted'
    | 'unfinished'
    | 'not_run'
    | 'unknown';
  exit_code?: number | undefined;
  duration_ms?: number | undefined;
}

export interface CommandPage {
  /** Oldest first. One that has not changed stays the same object. */
  commands: readonly AgentCommand[];
  /** The `from` of the overlapping page before or after this one, if there is more that way. */
  earlier?: number | undefined;
  later?: number | undefined;
  /** The pane's last command, on this page or not. */
  newest?: Pick<AgentCommand, 'id' | 'status'> | undefined;
  /** What it was asked for with. While the next page is on its way, the hook still gives this one. */
  from: number | undefined;
}

export interface ViewsApi {
  readonly views: {
    /** Tandem's own terminal, with its theme, font, find bar, links and clipboard. It fills a flex container. */
    Terminal: ComponentType<TerminalProps>;
    /** A job's state, command, running time and controls, as an `li`. */
    JobRow: ComponentType<JobRowProps>;
    /** The tail of a job's output. It fills a flex column. */
    JobOutput: ComponentType<{ pane: string; job: string; showing: boolean }>;
  };
  /**
   * A hook that gives a live page of the commands of a pane's agent: the last 50, or 150 from the id `from`. They are a
   * conversation's commands, the provider's own included, or else the agent's last 300 in the pane's shared shell. It
   * gives nothing until the first page has come, and stops updating while `paused`.
   */
  useAgentCommands(
    pane: string,
    options?: { from?: number | undefined; paused?: boolean },
  ): CommandPage | undefined;
  /** The system that the shells run on. */
  readonly os: 'linux' | 'macos' | 'windows';
  /** Gives the keyboard back to a pane's terminal or composer, if that pane is the focused one. */
  returnKeyboard(pane: string): void;
}
