import * as Plot from "@observablehq/plot";
import { DOMImplementation, type Element, XMLSerializer } from "@xmldom/xmldom";
import { sum } from "../../util/data.js";
import { grouped } from "../../util/text.js";
import { isSame } from "../../util/values.js";
import { powerOfTen } from "../model/magnitude.js";
import { Html, html, visible } from "./markup.js";

export type Role = "old" | "new" | "naive";

/** A chart, drawn. Its text takes the colour of the page around it. */
export interface Drawing {
  svg: Html;
  height: number;
}

export interface Curve {
  role: Role;
  name: string;
  /** Sizes are logarithms, since a count may be more than a float holds. */
  points: { depth: number; log10: number; tip: string }[];
}

export interface Bar {
  row: number;
  role: Role;
  value: number;
  text: string;
  /** Every digit, where `value` and `text` are rounded. */
  exact?: string;
  /** A confidence interval. */
  range?: [low: number, high: number];
}

export interface Marker {
  at: number;
  text: string;
}

const VERSIONS: readonly Role[] = ["old", "new"];
const SVG = "http://www.w3.org/2000/svg";
const WIDTH = 400;

const MOST_DOTS = 45;
const WIDEST_NAME = 120;
// Each shows on white and on near black. Old and new also differ in shape, for those who see no colour.
const COLOURS: Record<Role, string> = { old: "#d9730d", new: "#3b82f6", naive: "#868e99" };
const DASHES: Record<Role, string | undefined> = { old: "5 3", new: undefined, naive: "1 4" };

function draw(height: number, options: Plot.PlotOptions): Drawing {
  const document = new DOMImplementation().createDocument(SVG, "svg");
  const plot: Element = Plot.plot({ ...options, document, width: WIDTH, height, className: "chart" });
  // Plot puts the same style sheet in every chart; the page has it once.
  for (const style of [...plot.getElementsByTagName("style")]) plot.removeChild(style);
  // The figure around the chart names it, and a group without a role may have no label.
  for (const group of [...plot.getElementsByTagName("g")]) group.removeAttribute("aria-label");
  plot.setAttribute("font-size", "12");
  const text = new XMLSerializer().serializeToString(plot);
  return { svg: new Html(text), height };
}

/** There is no font to measure with, so this errs on the wide side. */
function widthOf(text: string): number {
  const width = (letter: string): number =>
    letter > "\u2dff"
      ? 15
      : /[MWmw%@&<=>+×…]/.test(letter)
        ? 12
        : /[ .,:;'"()/fijlrt-]/.test(letter)
          ? 5
          : /\p{Lu}/u.test(letter)
            ? 9.5
            : 7.7;
  return sum([...text].map(width));
}

function fitted(text: string, width: number): string {
  const letters = [...visible(text)];
  let length = Math.min(letters.length, width / 4);
  const shown = (): string => letters.slice(0, length).join("") + (length < letters.length ? "…" : "");
  while (widthOf(shown()) > width) length--;
  return shown();
}

function legend(entries: readonly { role: Role; name: string }[], glyphs: Record<Role, string>): Plot.Markish[] {
  let dx = 0;
  return entries.map(({ role, name }) => {
    const place = { frameAnchor: "top-left", dy: -24 } as const;
    const marks = [
      Plot.text([glyphs[role]], { ...place, dx, fill: COLOURS[role] }),
      Plot.text([name], { ...place, dx: dx + 15 }),
    ];
    dx += 30 + widthOf(name);
    return marks;
  });
}

/** From 0 to at least `top`, in up to `most` round and whole steps. */
function wholeTicks(top: number, most: number): number[] {
  const unit = 10 ** Math.max(0, Math.floor(Math.log10(top / most)));
  const step = [1, 2, 5, 10].map((factor) => factor * unit).find((step) => top / step <= most) as number;
  return Array.from({ length: Math.max(1, Math.ceil(top / step - 1e-9)) + 1 }, (_, at) => at * step);
}

/** A straight line from the origin, up to where it meets the ceiling. */
function below(points: Curve["points"], ceiling: number): Curve["points"] {
  const last = points[points.length - 1];
  if (last.log10 <= ceiling) return points;
  return [points[0], { ...last, depth: (last.depth * ceiling) / last.log10, log10: ceiling }];
}

/** Counts by depth. The scale is logarithmic once they pass 200. */
export function drawCurves(curves: readonly Curve[], cuts: readonly Marker[]): Drawing & { isLog: boolean } {
  const points = curves.flatMap((curve) => curve.points);
  const highest = (some: Curve["points"]): number => some.reduce((most, { log10 }) => Math.max(most, log10), 0);
  const real = highest(curves.flatMap(({ role, points }) => (role === "naive" ? [] : points)));
  // The naive count may leave by the top, or it would flatten the real ones.
  const top = Math.min(highest(points), real * 1.5 + 3);
  const deepest = points.reduce((most, { depth }) => Math.max(most, depth), 1);
  const isLog = top > Math.log10(200);
  const y = ({ log10 }: Curve["points"][number]): number => (isLog ? log10 : 10 ** log10);
  const ticks = wholeTicks(isLog ? top : 10 ** top, 6);
  const isShort = top <= 5;
  const drawing = draw(230, {
    marginTop: 32,
    marginLeft: 66,
    marginRight: 18,
    marginBottom: 38,
    x: {
      domain: [0, deepest],
      ticks: wholeTicks(deepest, 7).filter((depth) => depth <= deepest),
      tickFormat: grouped,
      label: "steps from the start",
      labelAnchor: "center",
      labelArrow: "none",
    },
    y: {
      domain: [0, ticks.at(-1)],
      ticks,
      tickSize: 0,
      tickFormat: (tick: number) =>
        !isLog ? grouped(tick) : isShort || tick === 0 ? grouped(10 ** tick) : powerOfTen(tick),
      grid: true,
      label: null,
    },
    marks: [
      cuts.map(({ at, text }, place) => {
        const isLeft = at < deepest / 2;
        const side = { textAnchor: isLeft ? "start" : "end", dx: isLeft ? 5 : -5 } as const;
        return [
          Plot.ruleX([at], { strokeOpacity: 0.55, strokeDasharray: "3 3" }),
          Plot.text([text], { x: () => at, frameAnchor: "bottom", dy: -6 - 14 * place, fontSize: 11, ...side }),
        ];
      }),
      curves.map(({ role, points }) => {
        const [stroke, isOld] = [COLOURS[role], role === "old"];
        const line = role === "naive" && isLog ? below(points, ticks[ticks.length - 1]) : points;
        const hasDots = role !== "naive" && points.length <= MOST_DOTS;
        const look = isOld ? { r: 4.5, stroke, fill: "transparent" } : { r: 2.8, fill: stroke };
        return [
          Plot.line(line, { x: "depth", y, stroke, strokeWidth: isOld ? 2.5 : 1.75, strokeDasharray: DASHES[role] }),
          hasDots ? Plot.dot(points, { x: "depth", y, title: "tip", ...look }) : null,
        ];
      }),
      legend(curves, { old: "○", new: "●", naive: "⋯" }),
    ],
  });
  return { ...drawing, isLog };
}

/** A row of bars for each name, old above new, each with its figure at its end. If nothing moved, one bar does. */
export function drawBars(names: readonly string[], all: readonly Bar[], marker?: Marker): Drawing {
  const barsOf = (version: Role): object[] =>
    all.filter(({ role }) => role === version).map((bar) => ({ ...bar, role: null }));
  const isUnchanged = isSame(barsOf("old"), barsOf("new"));
  const bars = isUnchanged ? all.filter(({ role }) => role === "new") : all;
  const roles = VERSIONS.filter((role) => bars.some((bar) => bar.role === role));
  const hasLegend = isUnchanged || roles.includes("old");
  const labels = names.map((name) => fitted(name, WIDTH - 20));
  // Long names go above their bars, where they have the whole width.
  const isStacked = labels.some((label) => widthOf(label) > WIDEST_NAME);
  const room = (texts: string[]): number => 10 + Math.ceil(Math.max(...texts.map(widthOf)));
  const end = ({ value, range }: Bar): number => range?.[1] ?? value;
  const [marginTop, marginBottom] = [hasLegend ? 30 : 6, marker ? 22 : 6];
  const thickness = roles.length === 1 ? 16 : 14;
  const headroom = isStacked ? 16 : 0;
  const rowHeight = headroom + roles.length * thickness + 8;
  const middle = ({ row, role }: Bar): number =>
    row * rowHeight + headroom + 4 + (roles.indexOf(role) + 0.5) * thickness;
  const rows = names.map((_, row) => row);
  return draw(marginTop + marginBottom + names.length * rowHeight, {
    marginTop,
    marginBottom,
    marginLeft: isStacked ? 4 : room(labels),
    marginRight: room(bars.map(({ text }) => text)),
    x: { domain: [0, Math.max(...bars.map(end), marker?.at ?? 0) || 1], axis: null },
    y: { domain: [names.length * rowHeight, 0], axis: null },
    marks: [
      Plot.text(rows, {
        y: (row) => row * rowHeight + (isStacked ? 11 : rowHeight / 2),
        text: labels,
        title: names.map(visible),
        frameAnchor: "left",
        textAnchor: isStacked ? "start" : "end",
        dx: isStacked ? 4 : -7,
      }),
      Plot.ruleX([0], { strokeOpacity: 0.4 }),
      marker && [
        Plot.ruleX([marker.at], { strokeOpacity: 0.4, strokeDasharray: "3 3" }),
        Plot.text([marker.text], { x: () => marker.at, frameAnchor: "bottom", dy: 16, fontSize: 11 }),
      ],
      roles.map((role) =>
        Plot.rect(
          bars.filter((bar) => bar.role === role),
          {
            x1: 0,
            x2: "value",
            y1: (bar) => middle(bar) - thickness / 2 + 0.5,
            y2: (bar) => middle(bar) + thickness / 2 - 0.5,
            fill: COLOURS[role],
            ...(role === "old" && { fillOpacity: 0.3, stroke: COLOURS.old }),
          },
        ),
      ),
      Plot.ruleY(
        bars.filter(({ range }) => range),
        { y: middle, x1: ({ range }) => range[0], x2: end, strokeWidth: 1.5 },
      ),
      Plot.text(bars, { x: end, y: middle, text: "text", textAnchor: "start", dx: 5, fontSize: 11 }),
      hasLegend
        ? legend(
            roles.map((role) => ({ role, name: isUnchanged ? "old and new alike" : role })),
            { old: "□", new: "■", naive: "" },
          )
        : null,
    ],
  });
}

/** A chart as a file of its own: dark on white, under its title. */
export function svgFile(title: string, scenario: string, { svg, height }: Drawing): string {
  const [width, whole] = [WIDTH + 24, height + 66];
  return html`<svg xmlns="${SVG}" width="${width}" height="${whole}" viewBox="0 0 ${width} ${whole}" color="#1c2128" font-family="system-ui, sans-serif" role="img">
    <title>${visible(`${scenario}: ${title}`)}</title>
    <rect width="100%" height="100%" fill="#fff"/>
    <text x="12" y="24" font-size="14" font-weight="600" fill="#1c2128">${title}</text>
    <text x="12" y="42" font-size="12" fill="#59626e">${fitted(scenario, WIDTH)}</text>
    <g transform="translate(12,54)">${svg}</g>
    </svg>
    `.text;
}
