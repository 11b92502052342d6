// Limits that callers can observe. Those internal to one module stand in that module.
export const KIB = 1024;
export const MIB = 1024 * KIB;

/** Long enough to cover the gaps between an agent's writes, short enough that a person barely waits. */
export const LEASE_MS = 4000;
/** A person who pressed a key this recently is still typing. */
export const TYPING_MS = 1500;

/** The output kept for each shell: many times what its scrollback shows. */
export const LOG_BYTES = 8 * MIB;
/** One `read` looks no further back than this, so it costs the same on any log. */
export const READ_BYTES = MIB;
/** Further behind than this, a snapshot is cheaper for a feed than catching up. */
export const FEED_BACKLOG_BYTES = MIB;
/** A device's snapshot must arrive quickly over a weak network. */
export const VIEWER_SNAPSHOT_BYTES = 256 * KIB;

/** Room for a large paste, without letting one request hold much memory. */
export const BODY_BYTES = 4 * MIB;
/** xterm cannot draw a wide character in less than 2 cells; 1000 by 1000 is 12 MB of screen. */
export const MIN_CELLS = 2;
export const MAX_CELLS = 1000;
/** Titles and names appear in one line of a tab or sidebar. */
export const TITLE_CHARS = 200;
/** About 250,000 tokens, which is more than most models take. */
export const MESSAGE_CHARS = 1_000_000;
/** Each pane can hold two PTYs, and systems allow from 511 (macOS) to 4096 (Linux) in all. */
export const MAX_PANES = 500;
/** A tab or workspace that is closed counts once. Each pane holds snapshots of up to a few megabytes. */
export const CLOSED_PANES_KEPT = 10;
/** Days of work for five agents. One pane has only a share, so that a noisy program cannot push out the others' news. */
export const INBOX_EVENTS = 200;
export const INBOX_EVENTS_FOR_A_PANE = 30;
/** Each is a process of some 100 MB. */
export const MAX_WINDOWS = 20;
/** Each costs a browser one connection. */
export const MAX_MACHINES = 16;
/** Far more than a sidebar or a settings list can show usefully. */
export const MAX_WORKSPACES = 100;
export const MAX_DEVICES = 100;
/** An answer to an approval: room for a paragraph or a pasted error, which goes into a model's context. */
export const ANSWER_CHARS = 20_000;
