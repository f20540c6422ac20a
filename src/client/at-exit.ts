const pending = new Set<() => void>();

// One listener for all, since Node warns of more than ten.
process.on('exit', () => {
  for (const cleanUp of [...pending].reverse()) cleanUp();
});

/** Sees that `cleanUp` runs even if we exit first. Returns the function that runs it now instead. */
export function atExit(cleanUp: () => void): () => void {
  pending.add(cleanUp);
  return () => {
    if (pending.delete(cleanUp)) cleanUp();
  };
}
