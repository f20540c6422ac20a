export type FieldPath = (string | number)[];

interface ErrorDetails {
  /** Where in the given value the mistake is, so that a file's reader can find the line. */
  path?: FieldPath;
  /** How the control API answers. */
  status?: number;
  code?: string;
}

/** Something a user can put right. Its message is shown as it is, with no stack trace. */
export class InputError extends Error {
  override readonly name = 'InputError';
  readonly path: FieldPath;
  readonly status: number;
  readonly code: string;

  constructor(message: string, { path = [], status = 400, code = 'invalid_request' }: ErrorDetails = {}) {
    super(message);
    this.path = path;
    this.status = status;
    this.code = code;
  }
}

export function messageOf(error: unknown): string {
  return (error as Error | null)?.message ?? String(error);
}

export function blaming<Result>(culprit: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${culprit}: ${error.message}`) : error;
  }
}
