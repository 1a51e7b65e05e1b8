import type { VNode } from "preact";
import type { DataOf } from "../api.ts";
import { Select, Tabs } from "../components/controls.tsx";
import { Answered, Empty } from "../components/states.tsx";
import { href, hrefWith, navigate, useRoute } from "../router.ts";
import { useCall } from "../use-call.ts";
import { Conformance } from "./conformance.tsx";
import { ProxyPanel } from "./proxy.tsx";
import { Topics } from "./topics.tsx";

const TABS = { topics: "Topics", proxy: "Proxy", conformance: "Conformance" };

export function Screen(): VNode | null {
  return <Answered call={useCall("list_brokers", {})}>{(named) => <Broker {...named} />}</Answered>;
}

function Broker({ brokers, allowPublish }: DataOf<"list_brokers">): VNode {
  const { params } = useRoute();
  const broker = brokers.find(({ name }) => name === (params.broker ?? name));
  // Another broker in its place could be checked or proxied by mistake.
  if (!broker && brokers.length > 0) {
    return (
      <Empty title={`No broker is named "${params.broker}"`}>
        {brokers.map(({ name }) => (
          <a key={name} href={href("broker", { broker: name })}>
            Open {name}
          </a>
        ))}
      </Empty>
    );
  }
  if (!broker) {
    return (
      <Empty title="No broker is named">
        <p>
          Start specwire with <code>--broker URL</code>.
        </p>
      </Empty>
    );
  }
  const { name, url } = broker;
  const tab = Object.keys(TABS).find((each) => each === params.tab) ?? "topics";
  const tabs = Object.entries(TABS).map(([each, label]) => ({
    label,
    href: hrefWith({ tab: each }),
    isCurrent: each === tab,
  }));
  return (
    <>
      <div class="broker-bar">
        <Tabs label="Views of the broker" tabs={tabs} />
        <code class="muted ellipsis">{url}</code>
        {brokers.length > 1 && (
          <Select
            label="Broker"
            value={name}
            choices={brokers.map((each) => ({ value: each.name, label: each.name }))}
            onChange={(chosen) => navigate(href("broker", { broker: chosen, tab }))}
          />
        )}
      </div>
      {tab === "topics" && <Topics key={`${name} ${params.filter}`} broker={name} />}
      {tab === "proxy" && <ProxyPanel key={name} broker={name} />}
      {tab === "conformance" && <Conformance key={name} broker={name} allowPublish={allowPublish} />}
    </>
  );
}
