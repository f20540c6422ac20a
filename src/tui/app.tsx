import { Box, Transform } from 'ink';
import type { ReactNode } from 'react';
import type { Frame } from './draw-frame.ts';

export function App({ rows, header, body, dialog, footer }: Frame): ReactNode {
  return (
    <Box flexDirection="column" height={rows} paddingX={1}>
      <Lines lines={header} />
      <Box flexGrow={1}>
        <Lines lines={body} />
      </Box>
      {dialog && (
        <Box borderStyle="round" borderColor="cyan" paddingX={1}>
          <Lines lines={dialog} />
        </Box>
      )}
      <Lines lines={footer} />
    </Box>
  );
}

/** Lines that already fit. Ink caches every text it measures and never evicts, so it is given blanks to measure. */
function Lines({ lines }: { lines: string[] }): ReactNode {
  return <Transform transform={(_, index) => lines[index] ?? ''}>{lines.map(() => ' ').join('\n')}</Transform>;
}
