import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import uPlot from "uplot";
import { type Plot as PlotData, seriesText, valueText } from "../../../captures/views/plot.ts";
import { useTheme } from "../theme.ts";
import { chartOptions, clockTime, seriesColor } from "./chart-options.ts";
import { columnsOf, dataOf, type PlotSeries } from "./columns.ts";

interface PlotProps {
  title: string;
  /** Whose values they are. */
  subject?: string;
  unit?: string;
  series: PlotSeries[];
  shape?: PlotData["shape"];
  /** Times are seconds since 1970, and are shown as the time of day. */
  clock?: boolean;
  height?: number;
  onPick?(series: number, point: number): void;
}

/** Values over time. Dragging zooms in, and the arrow keys step through the points. The legend says in words what is drawn. */
export function Plot({
  title,
  subject,
  unit,
  series,
  shape = "line",
  clock = false,
  height = 180,
  onPick,
}: PlotProps): VNode {
  const theme = useTheme();
  const holder = useRef<HTMLDivElement>(null);
  const chart = useRef<uPlot>(null);
  const columns = useMemo(() => columnsOf(series), [series]);
  const [pointed, setPointed] = useState<number>();
  const [isZoomed, setZoomed] = useState(false);
  const column = pointed === undefined ? undefined : columns[pointed];

  useLayoutEffect(() => {
    const element = holder.current!;
    const hooks: uPlot.Hooks.Arrays = {
      setCursor: [({ cursor }) => setPointed(cursor.idx ?? undefined)],
      setSelect: [() => setZoomed(true)],
    };
    const options = { ...chartOptions(series.length, shape, clock), width: element.clientWidth, height, hooks };
    const made = new uPlot(options, dataOf(columns, series.length), element);
    chart.current = made;
    setZoomed(false);
    const observer = new ResizeObserver(() => made.setSize({ width: element.clientWidth, height }));
    observer.observe(element);
    return () => {
      observer.disconnect();
      made.destroy();
    };
  }, [theme, series.length, shape, clock, height]);

  useLayoutEffect(() => {
    chart.current!.setData(dataOf(columns, series.length), !isZoomed);
    if (isZoomed) chart.current!.redraw();
  }, [columns]);

  const zoomOut = (): void => {
    chart.current!.setData(chart.current!.data);
    setZoomed(false);
  };
  const pick = (): void => column && onPick?.(column.series, column.point);
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === "Enter") pick();
    const step = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
    if (step === undefined || event.altKey || columns.length === 0) return;
    event.preventDefault();
    const next = Math.max(0, Math.min((pointed ?? -1) + step, columns.length - 1));
    chart.current!.setCursor({ left: chart.current!.valToPos(columns[next]!.time, "x"), top: 0 }, false);
    setPointed(next);
  };
  const reading =
    column &&
    `${valueText(column.value, unit)} at ${clock ? clockTime(column.time, true) : `${column.time.toFixed(3)} s`}`;
  // To assistive technology it is a slider over the points.
  const slider = {
    role: "slider",
    tabIndex: 0,
    "aria-label": `Points of ${title}`,
    "aria-valuemax": columns.length,
    "aria-valuenow": (pointed ?? -1) + 1,
    "aria-valuetext": column && `${series[column.series]!.name}: ${reading}`,
    onKeyDown,
    onClick: pick,
    onDblClick: zoomOut,
  } as const;

  return (
    <figure class="plot">
      <div class="plot-head">
        <b class="ellipsis">{unit ? `${title} (${unit})` : title}</b>
        <span class="muted small ellipsis grow" title={subject}>
          {subject}
        </span>
        {column && (
          <span class="plot-reading small" style={{ color: `var(${seriesColor(column.series)})` }}>
            {reading}
          </span>
        )}
        {isZoomed && (
          <button type="button" class="button small" onClick={zoomOut}>
            Zoom out
          </button>
        )}
      </div>
      <div ref={holder} class="plot-chart" style={{ height: `${height}px` }} {...slider} />
      <figcaption class="plot-legend small">
        {series.map((each, index) => (
          <span key={index}>
            <i style={{ background: `var(${seriesColor(index)})` }} />
            {each.name}: <span class="muted">{seriesText(each, unit)}</span>
          </span>
        ))}
      </figcaption>
    </figure>
  );
}
