// How Tandem recognises what a shell started.

/** Set to a unique value for each shell. Children inherit it, however far they detach. */
export const MARKER_VARIABLE = 'TANDEM_MARK';
