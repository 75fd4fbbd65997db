// The phases on a plot over time: a strip of buttons above it, each of which zooms to its phase,
// and a tint behind the lines.

const SHADE_ROW_HEIGHT = 18;

class ShadeStrip {
    /** @param {Shade[]} shades @param {(span: Span) => void} zoomTo */
    constructor(shades, zoomTo) {
        this.shades = shades;
        this.labels = shades.map(shade => {
            const label = button(shade.name, () => zoomTo([shade.start, shade.end]));
            label.title = `${shade.name}: ${spanText([shade.start, shade.end])} s`;
            label.style.background = shade.colour;
            label.style.bottom = `${shade.row * SHADE_ROW_HEIGHT}px`;
            return label;
        });
        this.element = make('div', {className: 'shades'}, ...this.labels);
        this.element.style.height = `${Math.max(0, ...shades.map(({row}) => row + 1)) * SHADE_ROW_HEIGHT}px`;
    }

    /** @param {CanvasRenderingContext2D} canvas @param {Area} area @param {Dygraph} graph */
    draw(canvas, area, graph) {
        canvas.globalAlpha = isDark() ? 0.09 : 0.25;
        this.shades.forEach((shade, at) => {
            const left = Math.max(graph.toDomXCoord(shade.start), area.x);
            const width = Math.min(graph.toDomXCoord(shade.end), area.x + area.w) - left;
            const label = this.labels[at];
            label.hidden = width <= 0;
            if (label.hidden) return;
            label.style.left = `${left}px`;
            label.style.width = `${Math.max(width, 1)}px`;
            canvas.fillStyle = shade.colour;
            canvas.fillRect(left, area.y, Math.max(width, 1), area.h);
        });
        canvas.globalAlpha = 1;
    }

    /** @param {number} x */
    namesAt(x) {
        return this.shades.filter(({start, end}) => start <= x && x <= end).map(({name}) => name);
    }
}
