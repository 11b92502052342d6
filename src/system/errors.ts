// Tells the system errors that a caller expects, such as a process that has just gone, from all others.

/** A system error's name, such as `ENOENT`, or the exit code of a tool that failed. */
export function errorCode(error: unknown): string | number | undefined {
  if (typeof error !== 'object' || error === null || !('code' in error)) return undefined;
  return typeof error.code === 'string' || typeof error.code === 'number' ? error.code : undefined;
}

/** A path that someone gave leads nowhere. */
export const NO_SUCH_PATH = ['ENOENT', 'ENOTDIR', 'ELOOP', 'ENAMETOOLONG'];

type Codes = readonly (string | number)[] | RegExp;

/** The action's result, or undefined when it fails with one of the expected codes. */
export function unless<T>(expected: Codes, action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    return tolerate(expected)(error);
  }
}

/** The action's result, or undefined when the system refuses it for any reason. A bug still throws. */
export function unlessRefused<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (errorCode(error) === undefined) throw error;
    return undefined;
  }
}

/** A rejection handler that gives undefined for the expected codes, and throws anything else again. */
export function tolerate(expected: Codes): (error: unknown) => undefined {
  return (error) => {
    const code = errorCode(error) ?? '';
    if (expected instanceof RegExp ? !expected.test(String(code)) : !expected.includes(code)) throw error;
    return undefined;
  };
}
