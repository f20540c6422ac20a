import type { ReadStream, WriteStream } from 'node:tty';
import { isDeepStrictEqual } from 'node:util';
import { render } from 'ink';
import type { RunningServer } from '../server/http/start-server.ts';
import { simulatorError } from '../simulator/simulator-error.ts';
import { App } from './app.tsx';
import { drawFrame, type Frame } from './draw-frame.ts';
import { paste, press } from './press.ts';
import { readKeys } from './read-keys.ts';
import { refreshFindings } from './refresh-findings.ts';
import { Screen } from './screen.ts';
import { summary } from './summary.ts';
import { Throttle } from './throttle.ts';
import { changesWithTime, Ui } from './ui.ts';

/** Joins the keyboard, the simulation and the screen. Restores the terminal when the server closes. */
export function runUi(server: RunningServer, input: ReadStream, output: WriteStream): void {
  const { simulation } = server;
  const screen = new Screen(output);
  const ui = new Ui(server, screen);
  // In debug mode ink hands over each frame whole and at once, and leaves the cursor to us.
  const ink = render(null, { stdout: screen as unknown as WriteStream, debug: true, patchConsole: false });

  let shown: Frame | undefined;
  const redraw = new Throttle({ minGapMs: 100, share: 0.06 }, () => {
    // No event announces an attempt's next step, or the end of a rule's time. Either may come during the drawing.
    const mayChange = changesWithTime(ui);
    const frame = drawFrame(ui);
    if (!isDeepStrictEqual(frame, shown)) ink.rerender(<App {...frame} />);
    shown = frame;
    if (mayChange) redraw.soon();
  });

  const rejudge = new Throttle({ minGapMs: 100, share: 0.03 }, () => {
    if (refreshFindings(ui)) rejudge.soon();
    redraw.soon();
  });

  const stopReading = readKeys(input, {
    onKey: (key) => afterInput(() => press(ui, key)),
    onPaste: (text) => afterInput(() => paste(ui, text)),
  });

  function afterInput(handle: () => void): void {
    if (simulation.isClosed) return;
    handle();
    redraw.now();
  }

  function onChange(): void {
    if (simulation.isClosed) {
      close();
      return;
    }
    rejudge.soon();
    redraw.soon();
  }

  function onCrash(error: unknown): void {
    ui.notice = { text: simulatorError(error).detail, isError: true };
    redraw.soon();
  }

  function onResize(): void {
    screen.invalidate();
    shown = undefined;
    redraw.now();
  }

  function restoreTerminal(): void {
    stopReading();
    screen.leave();
  }

  function close(): void {
    simulation.events.off('change', onChange).off('arrived', onChange).off('crash', onCrash);
    output.off('resize', onResize);
    process.off('exit', restoreTerminal);
    redraw.stop();
    rejudge.stop();
    restoreTerminal();
    ink.unmount();
    output.write(`${summary(ui)}\n`);
  }

  simulation.events.on('change', onChange).on('arrived', onChange).on('crash', onCrash);
  simulation.events.once('reset', () => Object.assign(ui, { hasBeenReset: true }));
  output.on('resize', onResize);
  // Node prints an uncaught error after the exit handlers, so the error appears on the restored screen.
  process.on('exit', restoreTerminal);
  screen.enter();
  rejudge.now();
  redraw.now();
}
