/** THOROUGH=1 asks for the long form: every combination as real processes, where a sample is the default. */
export const IS_THOROUGH = Boolean(process.env.THOROUGH);
