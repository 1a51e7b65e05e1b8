import { visibleLine } from "../../protocols/field.ts";
import { PeakSampler, type Point } from "./peak-sampler.ts";
import type { Plot, Series } from "./plot.ts";

/** About one for every two pixels. Each gives up to two points. */
const MAX_STEPS = 500;
/** Of all its plots together. */
const MAX_FOLLOWED = 500;
/** More lines in one plot cannot be told apart. */
const MAX_SERIES = 6;
const MAX_TITLE_CHARS = 200;

/** Gathers points by plot and series. */
export class PlotCollector {
  /** A series was left out. */
  isPartial = false;
  private readonly byKey = new Map<string, { head: Omit<Plot, "series">; samplers: Map<string, PeakSampler> }>();
  private followed = 0;

  add(head: Omit<Plot, "series">, series: string, point: Point): void {
    const key = `${head.subject}\0${head.title}\0${head.unit}`;
    const plot = this.byKey.get(key) ?? { head, samplers: new Map<string, PeakSampler>() };
    if (!plot.samplers.has(series)) {
      if (this.followed === MAX_FOLLOWED) {
        this.isPartial = true;
        return;
      }
      this.followed++;
      this.byKey.set(key, plot);
      plot.samplers.set(series, new PeakSampler(MAX_STEPS));
    }
    plot.samplers.get(series)!.add(point);
  }

  /**
   * Those with the most values first. One value makes no plot.
   * @param isFavoured such a series is drawn before others that have more values
   */
  plots(isFavoured = (_series: string): boolean => false): Plot[] {
    const plots = [...this.byKey.values()].map(({ head, samplers }) => {
      const ranked = [...samplers].sort(
        ([one, a], [other, b]) => Number(isFavoured(other)) - Number(isFavoured(one)) || b.count - a.count,
      );
      this.isPartial ||= ranked.length > MAX_SERIES;
      const [title, subject] = [visibleLine(head.title, MAX_TITLE_CHARS), visibleLine(head.subject, MAX_TITLE_CHARS)];
      const series = ranked.slice(0, MAX_SERIES).map(([name, sampler]) => seriesOf(name, sampler));
      return { plot: { ...head, title, subject, series }, most: Math.max(...ranked.map(([, { count }]) => count)) };
    });
    return plots
      .filter(({ most }) => most > 1)
      .sort((a, b) => b.most - a.most)
      .map(({ plot }) => plot);
  }
}

function seriesOf(name: string, sampler: PeakSampler): Series {
  const points = sampler.points();
  return {
    name,
    times: points.map(({ time }) => time),
    values: points.map(({ value }) => value),
    frames: points.map(({ frame }) => frame),
    count: sampler.count > points.length ? sampler.count : undefined,
  };
}
