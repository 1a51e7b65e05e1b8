import type { VNode } from "preact";
import { PLOT_KINDS, type Plot as PlotData } from "../../../captures/views/plot.ts";
import { Plot } from "../charts/plot.tsx";
import { Answered, Empty, Notes } from "../components/states.tsx";
import { TextFilter } from "../components/text-filter.tsx";
import { navigate } from "../router.ts";
import { useCall } from "../use-call.ts";
import { frameHref, useCapture } from "./capture.ts";
import { ConnectionSelect, Scroller } from "./parts.tsx";
import { useFilter } from "./use-filter.ts";

export function Plots(): VNode {
  const plotting = useCall("get_capture_plots", { ...useCapture().source, filter: useFilter() });
  return (
    <>
      <div class="toolbar capture-toolbar">
        <TextFilter placeholder="Filter: an address, handle, name, or topic filter" />
        <ConnectionSelect />
      </div>
      <Scroller>
        <Answered call={plotting}>
          {({ plots, notes, limits }) => (
            <>
              <Notes notes={[...notes, ...limits]} />
              {plots.length === 0 && (
                <Empty title="Nothing to plot" icon="wave">
                  A plot takes a number that comes more than once, a signal strength, or a connection that lasts.
                </Empty>
              )}
              {Object.entries(PLOT_KINDS).map(([kind, title]) => (
                <PlotGrid key={kind} title={title} plots={plots.filter((plot) => plot.kind === kind)} />
              ))}
            </>
          )}
        </Answered>
      </Scroller>
    </>
  );
}

export function PlotGrid({ title, plots }: { title?: string; plots: PlotData[] }): VNode | null {
  if (plots.length === 0) return null;
  const open = (frame: number | undefined): void => void (frame && navigate(frameHref(frame)));
  return (
    <div class="capture-plots">
      {title && <h3>{title}</h3>}
      <div>
        {plots.map((plot, index) => (
          <Plot key={index} {...plot} onPick={(series, point) => open(plot.series[series]!.frames?.[point])} />
        ))}
      </div>
    </div>
  );
}
