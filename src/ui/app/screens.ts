import type { ComponentType } from "preact";

export interface Screen {
  name: string;
  title: string;
  /** It is offered while one of these is on. */
  toolsets: string[];
  load(): Promise<{ Screen: ComponentType }>;
}

const DOCUMENTS = ["specs"];

/** In the order of the top bar. Each is a chunk of its own. */
export const SCREENS: Screen[] = [
  { name: "search", title: "Search", toolsets: DOCUMENTS, load: () => import("./specs/search-screen.tsx") },
  { name: "read", title: "Read", toolsets: DOCUMENTS, load: () => import("./specs/read-screen.tsx") },
  { name: "find", title: "Find", toolsets: DOCUMENTS, load: () => import("./specs/find-screen.tsx") },
  { name: "compare", title: "Compare", toolsets: DOCUMENTS, load: () => import("./compare/compare-screen.tsx") },
  {
    name: "checklist",
    title: "Checklist",
    toolsets: DOCUMENTS,
    load: () => import("./checklist/checklist-screen.tsx"),
  },
  { name: "captures", title: "Captures", toolsets: ["wire"], load: () => import("./captures/captures-screen.tsx") },
  { name: "broker", title: "Broker", toolsets: ["broker"], load: () => import("./broker/broker-screen.tsx") },
  { name: "library", title: "Library", toolsets: ["specs"], load: () => import("./library/library-screen.tsx") },
];
