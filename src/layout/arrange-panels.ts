import type { Colorbar } from './colorbar.js';
import type { LegendEntry } from './legend.js';
import type { FitProblem, Panel, PanelGroup, PanelSlot } from './panel.js';

/** Groups of panels in rows and columns, with what they share. */
export interface Arrangement {
  groups: readonly PanelGroup[];
  problems: FitProblem[];
  /** For each panel in reading order: its group, and its index there. */
  positions: { group: number; index: number }[];
  columnCount: number;
  rowCount: number;
  /** Above all the panels. */
  title: string;
  /** Beside all the panels. */
  colorbar: Colorbar | undefined;
  /** Below all the panels. */
  legend: LegendEntry[];
}

function isSameColorbar(a: Colorbar | undefined, b: Colorbar | undefined): boolean {
  return a !== undefined && (a === b || JSON.stringify(a) === JSON.stringify(b));
}

function getEntryKey({ text, stroke, fill, marker }: LegendEntry): string {
  return JSON.stringify([text, fill ?? stroke?.color ?? marker]);
}

/** The data series that every legend has, and with them all auxiliary entries. Details stay with each panel. */
function findSharedEntries(panels: readonly Panel[]): LegendEntry[] {
  const legends = panels.flatMap(({ legend }) => (legend?.length ? [legend] : []));
  if (legends.length < 2) return [];
  const keySets = legends.map((legend) => new Set(legend.map(getEntryKey)));
  const isCommon = (entry: LegendEntry): boolean => keySets.every((keys) => keys.has(getEntryKey(entry)));
  const series = legends[0].filter((entry) => entry.text && !entry.isAuxiliary && isCommon(entry));
  if (series.length === 0) return [];
  const auxiliary = legends.flat().filter(({ isAuxiliary }) => isAuxiliary);
  return [
    ...new Map([...series, ...auxiliary].map((entry) => [getEntryKey(entry), { ...entry, detail: '' }])).values(),
  ];
}

export function arrangePanels(groups: readonly PanelGroup[], columnCount: number, title: string): Arrangement {
  const positions = groups.flatMap(({ panels }, group) => panels.map((_, index) => ({ group, index })));
  const panels = groups.flatMap((group) => group.panels);
  const sharesColorbar =
    panels.length > 1 && panels.every(({ colorbar }) => isSameColorbar(colorbar, panels[0].colorbar));
  const legend = findSharedEntries(panels);
  const sharedKeys = new Set(legend.map(getEntryKey));
  const isRowEnd = (i: number): boolean => (i + 1) % columnCount === 0;
  const colorbars = panels.map(({ colorbar }, i) =>
    sharesColorbar || (!isRowEnd(i) && isSameColorbar(colorbar, panels[i + 1]?.colorbar)) ? undefined : colorbar,
  );
  const slots = panels.map((panel, i): PanelSlot => {
    const isInGroup = (other: number): boolean => positions[other]?.group === positions[i].group;
    return {
      title: panel.title,
      colorbar: colorbars[i],
      isShared: (entry) => sharedKeys.size > 0 && sharedKeys.has(getEntryKey(entry)),
      neighbors: {
        left: i % columnCount > 0 && isInGroup(i - 1),
        right: !isRowEnd(i) && isInGroup(i + 1),
        top: isInGroup(i - columnCount),
        bottom: isInGroup(i + columnCount),
      },
      panelCount: panels.length,
    };
  });
  return {
    groups,
    problems: groups.map((group, g) => group.createProblem(slots.filter((_, i) => positions[i].group === g))),
    positions,
    columnCount,
    rowCount: Math.ceil(panels.length / columnCount),
    title,
    colorbar: sharesColorbar ? panels[0].colorbar : undefined,
    legend,
  };
}
