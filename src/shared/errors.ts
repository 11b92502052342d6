export type ErrorStatus = 400 | 401 | 403 | 404 | 409 | 413 | 429 | 500;

/** A request that cannot be met. The message is one sentence for the caller, and names the cause. */
export class RequestError extends Error {
  readonly status: ErrorStatus;

  constructor(status: ErrorStatus, message: string) {
    super(message);
    this.status = status;
  }
}

/** A 429 that says when to try again. */
export class TooOften extends RequestError {
  readonly retryAfterSeconds: number;

  constructor(message: string, retryAfterSeconds: number) {
    super(429, message);
    this.retryAfterSeconds = retryAfterSeconds;
  }
}

export function isRefusal(error: unknown, status: ErrorStatus): boolean {
  return error instanceof RequestError && error.status === status;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The API refuses one field of the input as `field: cause`, a released form that only this function takes apart. */
export function refusalOf(error: unknown): { field: string | undefined; cause: string } {
  const message = messageOf(error);
  const [prefix = '', field] = (error instanceof RequestError && /^([a-z_]+): /.exec(message)) || [];
  return { field, cause: message.slice(prefix.length) };
}
