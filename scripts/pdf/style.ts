export interface Font {
  face: "Helvetica" | "Helvetica-Bold" | "Helvetica-Oblique" | "Helvetica-BoldOblique";
  size: number;
  leading: number;
}

/** US Letter in points, y down. Measures follow the Core Specification, so that its bookmark targets fit. */
export const PAGE = { width: 612, height: 792, left: 70, right: 542, top: 79.2, bottom: 712.8 } as const;
export const TEXT_WIDTH: number = PAGE.right - PAGE.left;
export const BLOCK_GAP = 12;

export const FONTS = {
  title: { face: "Helvetica-Bold", size: 28, leading: 36 },
  body: { face: "Helvetica", size: 12, leading: 15 },
  small: { face: "Helvetica", size: 10, leading: 12.5 },
  smallBold: { face: "Helvetica-Bold", size: 10, leading: 12.5 },
  caption: { face: "Helvetica-Oblique", size: 10, leading: 12.5 },
  margin: { face: "Helvetica", size: 9, leading: 12 },
} as const satisfies Record<string, Font>;

const HEADING_FONTS: Font[] = [
  { face: "Helvetica-Bold", size: 18, leading: 22.5 },
  { face: "Helvetica-Bold", size: 14, leading: 17.5 },
  { face: "Helvetica-Bold", size: 12, leading: 15 },
  { face: "Helvetica-BoldOblique", size: 12, leading: 13.75 },
];

export const headingFont = (level: number): Font => HEADING_FONTS[Math.min(level, HEADING_FONTS.length) - 1]!;
