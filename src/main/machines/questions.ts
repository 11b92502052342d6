// What a connection may have to ask the person before it is made.

export interface ConnectionQuestion {
  kind: 'host_key' | 'confirm' | 'secret';
  summary: string;
  detail: string;
}

export interface Answer {
  allow: boolean;
  /** A secret is the first. */
  answers: string[];
}

/** There is no answer if the question is withdrawn, or nobody is left to ask. */
export type Asker = (question: ConnectionQuestion, withdrawn: AbortSignal) => Promise<Answer | undefined>;

/** Why a shell takes no keys while its connection asks something. */
export const AWAITING_ANSWER = 'It connects once you have answered.';
