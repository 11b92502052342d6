// One attachment to a tmux server in control mode: commands go in, and the pane's output comes out.
import type { Ended, Running } from '@system/run';
import { ControlParser } from './control-parser';

type Done = (failed: boolean, said: string) => void;

export class ControlClient {
  /** After the last of the output. */
  readonly ended: Promise<Ended>;
  /** One for each command that tmux has not answered. */
  readonly #waiting: (Done | undefined)[] = [];

  constructor(
    private readonly process: Running,
    output: (bytes: Buffer) => void,
  ) {
    this.ended = process.ended;
    // tmux would run a command that came early before it had attached this client.
    process.input.cork();
    const parser = new ControlParser();
    process.output.on('data', (chunk: Buffer) => {
      // A flood comes as many short lines, which are cheaper to pass on as one.
      let gathered: Buffer[] = [];
      const passOn = (): void => {
        if (gathered.length > 0) output(Buffer.concat(gathered));
        gathered = [];
      };
      for (const event of parser.push(chunk)) {
        if (event.kind === 'output') gathered.push(event.bytes);
        else if (event.kind === 'attached') process.input.uncork();
        else {
          passOn();
          this.#waiting.shift()?.(event.failed, event.said);
        }
      }
      passOn();
    });
  }

  /** `done` runs at the command's exact place in the output. The command must be one line, of Tandem's own making. */
  send(command: string, done?: Done): void {
    this.#waiting.push(done);
    this.process.input.write(`${command}\n`);
  }

  /** tmux stops reading the pane once its own small buffer is full. */
  setPaused(paused: boolean): void {
    if (paused) this.process.output.pause();
    else this.process.output.resume();
  }

  /** The shell goes on. */
  detach(): void {
    this.process.stop();
  }
}
