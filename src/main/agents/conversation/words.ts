// What a conversation says of its own turns, to the person and to the model.
import type { Failure } from '../providers/adapter';

export const WORDS = {
  cutShort: 'This turn was interrupted when Tandem or its pane closed.',
  overdue: 'Your last message is still unanswered.',
  sentAgain: 'Sent again.',
  askedToGoOn: 'Asked to go on from where it stopped.',
  /** For the model, in place of a message that it already has. */
  goOn: 'Your last turn was cut short. Go on from where it stopped, and do not repeat what has already been done.',
  fresh: 'A new conversation starts here. The agent does not know what came before.',
  sentByPath: 'The message was refused with its files inline, so it was sent again with only their paths.',
  mayBeAFile: 'If the cause is a file that the model was shown earlier, a new conversation gets past it.',
  /** It follows the provider's name. */
  restarted: 'had to be stopped, and with it the jobs and subagents that it was running.',
  notRestarted:
    'Its jobs and subagents go on. If Retry fails after you have logged in, stop them, and Retry will start the agent afresh.',
};

export function withDetail(failure: Failure, more: string): Failure {
  return { ...failure, detail: [failure.detail, more].filter(Boolean).join('\n') };
}
