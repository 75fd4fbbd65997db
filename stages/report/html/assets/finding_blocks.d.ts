// The blocks that start index.html.

interface FindingBlock { verdict: "fail" | "suspect"; number: string; text: string; index: number }
interface GridBlock {
    rows: string[];
    columns: string[];
    cells: { word: Marked; status: string; detail: string }[][];
}
interface Detail { title: string; name: string; outcome: string }
interface Lead { series: string; outcome: string; lastGood: Marked; firstBad: Marked; judged: Marked }
interface EvidenceBlock {
    index: number;
    title: string;
    name: string;
    reason: string;
    leads: Lead[];
    others: Detail[];
    cut: boolean;
    causes: Detail[];
}
