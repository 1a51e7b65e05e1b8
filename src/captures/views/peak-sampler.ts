/** Keeps a series of any length within a number of points, without losing a peak or a dip. */

export interface Point {
  /** Seconds since the first frame. */
  time: number;
  value: number;
  frame: number;
}

interface Extremes {
  low: Point;
  high: Point;
}

/** A power of two just below a microsecond, the finest that most captures' clocks tell. */
const FIRST_STEP_SECONDS = 2 ** -20;

/** It keeps the least and the greatest value of each step of time, and doubles the step whenever they are too many. */
export class PeakSampler {
  /** Of all that were added. */
  count = 0;
  private stepSeconds = FIRST_STEP_SECONDS;
  /** Only steps with a value take room, so a long silence or a clock that jumps costs no detail. */
  private steps = new Map<number, Extremes>();

  /** @param maxSteps at least 2, since times before and after the first frame never share a step */
  constructor(private readonly maxSteps: number) {}

  add(point: Point): void {
    if (!Number.isFinite(point.time) || !Number.isFinite(point.value)) return;
    this.count++;
    this.keep(point);
    while (this.steps.size > this.maxSteps) {
      const kept = this.points();
      this.stepSeconds *= 2;
      this.steps = new Map();
      for (const each of kept) this.keep(each);
    }
  }

  /** In the order of time. */
  points(): Point[] {
    return [...this.steps.values()]
      .flatMap(({ low, high }) => (low === high ? [low] : [low, high]))
      .sort((a, b) => a.time - b.time || a.frame - b.frame);
  }

  private keep(point: Point): void {
    const step = Math.floor(point.time / this.stepSeconds);
    const extremes = this.steps.get(step);
    if (!extremes) this.steps.set(step, { low: point, high: point });
    else if (point.value < extremes.low.value) extremes.low = point;
    // Of equal values the first and the last are kept, so that a flat line keeps its length.
    else if (point.value >= extremes.high.value) extremes.high = point;
  }
}
