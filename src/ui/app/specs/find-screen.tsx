import type { VNode } from "preact";
import { Empty } from "../components/states.tsx";

export function Screen(): VNode {
  return <Empty title="Nothing to show" />;
}
