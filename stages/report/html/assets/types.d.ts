// What the C writers put into a page, and the part of dygraphs that the scripts use.

interface Labelled { label: string | null; unit: string | null }
interface Marked { text: string; href?: string | null; status?: string }
type Cell = string | number | null | Marked;
type Span = [number, number];

interface Content {
    title: string;
    status: string | null;
    sections: { title: string; blocks: { type: string }[] }[];
    index: string | null;
}
interface NoteBlock { status: string | null; text: string }
interface NumberBlock { title: string; name: string; value: string; note: string | null; status: string | null }
interface OutcomeBlock { status: string; sentences: string[] }
interface TableBlock {
    title: string | null;
    folded: boolean;
    columns: Labelled[];
    rows: Cell[][];
    note: string | null;
}

interface Axis extends Labelled { min: number | null; max: number | null }
interface Series {
    name: string;
    style: "line" | "step" | "marks" | "rule" | "band";
    filled: boolean;
    axis: number;
    alarming: boolean;
    unit: string | null; // of a heat map's row that has a scale of its own
    stretch: number; // the width of the columns that it was thinned to, or 0
    colour: string;
    dark_colour: string;
    pattern: number;
    x: number[];
    gaps_ns?: number[]; // in place of x, until unpacked
    y: (number | null)[]; // null starts a gap
}
interface Shade { name: string; start: number; end: number; row: number; colour: string }
interface ChartBlock {
    type: string;
    name: string;
    title: string;
    note: string | null;
    x: Axis;
    y: Axis[];
    series: Series[];
    shades: Shade[];
    categories: string[];
    links: (string | null)[]; // by category, or that for each line in turn
    ramp: string[]; // of a heat map, or of a flame graph's changes
}
interface HeatMapBlock extends ChartBlock { rows: number }
/** Depth first. A name of -1 stands for callees that were too narrow to keep. */
type FlameBox = [width: number, depth: number, name: number, change: number | null];
interface FlameBlock extends ChartBlock {
    boxes: FlameBox[];
    colours: string[]; // by category
    library_of: number[]; // by category, into libraries
    libraries: string[];
}
interface TimelineItem {
    kind: "state" | "slice" | "moment";
    state?: string;
    start: number;
    end: number;
    lane: number;
    row: number;
    colour: string;
    on_path?: boolean;
    label?: string;
}
interface TimelineChart extends ChartBlock { lanes: { name: string; rows: number }[]; items: TimelineItem[] }

/** A stretch is its start and length in ms, pairs of a name's index and µs, then the µs of the others. */
interface RunnerStretches { names: string[]; stretches: number[][] }
interface WhoRanBlock { chart: string; processes: RunnerStretches; threads: RunnerStretches }
interface Runner { name: string; time: number; atLeast: boolean }

/** What tells a line chart, a heat map and a timeline apart. */
interface PlotKind {
    rows(span: Span, pixels: number): (number | null)[][];
    height: number;
    legend: HTMLElement;
    options(): Record<string, any>;
    /** The values under the cursor. `y` is null when the keyboard moves it. */
    read(x: number, y: number | null): Reading[];
    link?(x: number, y: number | null): string | null;
    /** Answers a click at that height. */
    pick?(y: number): void;
}
/** `share` is how far across the plot it stands. */
interface Cursor { x: number; y: number | null; share: number; tipTop: number }
interface Reading { name: string; text: string; colour?: string }

// As stages/store/ir_json.h describes them.
interface IrGate { id: number; label: string; class: string; [detail: string]: unknown }
interface IrEdge { from: number; to: number; kind: string; slot: number; back?: boolean }
interface IrBasicBlock { id: number; op?: string; succs: number[]; [detail: string]: unknown }
interface IrDump {
    file: string;
    function: string;
    pass: string;
    number: number;
    notes: string[];
    gates: IrGate[];
    edges: IrEdge[];
    blocks: IrBasicBlock[];
}
interface IrNode {
    id: number;
    text: string;
    group: string;
    change: "" | "added" | "removed" | "changed";
    facts: Record<string, unknown>;
}
interface IrLink extends IrEdge { removed?: boolean }
interface IrView { nodes: IrNode[]; links: IrLink[] }
interface Place { x: number; y: number; width: number } // x is the middle and y the top

interface Area { x: number; y: number; w: number; h: number }
declare class Dygraph {
    constructor(element: HTMLElement, rows: (number | null)[][], options: Record<string, any>);
    updateOptions(options: Record<string, any>): void;
    resize(): void;
    destroy(): void;
    xAxisRange(): Span;
    toDomXCoord(x: number): number;
    toDomYCoord(y: number, axis?: number): number;
    toDataXCoord(x: number): number;
    toDataYCoord(y: number): number;
}
